package convoy.explore.prune;

import convoy.common.machine.Bus;
import convoy.common.machine.Machine;
import convoy.common.machine.Socket;
import convoy.explore.machine.Connection;
import convoy.explore.measure.Activity;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleBiFunction;

/** A design's parts, the least used first. Every program counts alike, however long it runs. */
final class Inventory {
    /** In the order in which they are tried. */
    enum Kind {
        BUSES(3),
        PORTS(4),
        CONNECTIONS(8);

        /** When this many parts have been refused in a row, the rest, which are used more, are not worth trying. */
        final int patience;

        Kind(int patience) {
            this.patience = patience;
        }
    }

    private final Set<Connection> original;
    private final Machine machine;
    private final List<Activity> activities;

    Inventory(Machine original, Design design) {
        this.original = Set.copyOf(Connection.allOf(original));
        machine = design.machine();
        activities = design.runs().stream()
                .map(run -> new Activity(machine, run.usage()))
                .toList();
    }

    /** The connections of the machine before pruning. */
    Set<Connection> original() {
        return original;
    }

    List<String> buses() {
        return machine.buses().stream()
                .map(Bus::name)
                .sorted(byUse(Activity::ofBus))
                .toList();
    }

    List<Part> parts(Kind kind) {
        return switch (kind) {
            case BUSES -> buses().stream().<Part>map(Part.OneBus::new).toList();
            case PORTS ->
                machine.sockets().stream()
                        .map(Socket::name)
                        .sorted(byUse(Activity::ofSocket))
                        .<Part>map(Part.OnePort::new)
                        .toList();
            // Among equals the quieter bus loses its connections first, so that whole buses can follow.
            case CONNECTIONS ->
                Connection.allOf(machine).stream()
                        .sorted(byUse(Activity::ofConnection).thenComparing(Connection::bus, byUse(Activity::ofBus)))
                        .<Part>map(Part.OneConnection::new)
                        .toList();
        };
    }

    /** The connections that no program used, in the order of {@link Kind#CONNECTIONS}. */
    List<Part> unused() {
        return parts(Kind.CONNECTIONS).stream()
                .filter(part -> part instanceof Part.OneConnection one
                        && activities.stream().allMatch(activity -> activity.ofConnection(one.connection()) == 0))
                .toList();
    }

    private <T> Comparator<T> byUse(ToDoubleBiFunction<Activity, T> use) {
        return Comparator.comparingDouble(part -> activities.stream()
                .mapToDouble(activity -> use.applyAsDouble(activity, part))
                .sum());
    }
}
