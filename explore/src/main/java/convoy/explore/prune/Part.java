package convoy.explore.prune;

import convoy.explore.machine.Connection;
import java.util.List;
import java.util.Set;

/** Something that pruning can take away. It stays the same part in every version of the machine. */
sealed interface Part {
    /** Takes the part from the connections that a machine has. */
    void takeFrom(Set<Connection> present, Inventory inventory);

    record OneConnection(Connection connection) implements Part {
        @Override
        public void takeFrom(Set<Connection> present, Inventory inventory) {
            present.remove(connection);
        }
    }

    record OnePort(String socket) implements Part {
        @Override
        public void takeFrom(Set<Connection> present, Inventory inventory) {
            present.removeIf(connection -> connection.socket().equals(socket));
        }
    }

    /** On a sparse machine each bus has routes of its own, so it hands them to a bus that had them originally. */
    record OneBus(String bus) implements Part {
        @Override
        public void takeFrom(Set<Connection> present, Inventory inventory) {
            List<Connection> own = present.stream()
                    .filter(connection -> connection.bus().equals(bus))
                    .toList();
            own.forEach(present::remove);
            for (String heir : inventory.buses()) {
                List<Connection> moved = own.stream()
                        .map(connection -> new Connection(connection.socket(), heir))
                        .toList();
                if (inventory.original().containsAll(moved)
                        && present.stream()
                                .anyMatch(connection -> connection.bus().equals(heir))) {
                    present.addAll(moved);
                    return;
                }
            }
        }
    }
}
