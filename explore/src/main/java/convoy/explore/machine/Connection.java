package convoy.explore.machine;

import convoy.common.machine.Machine;
import java.util.List;

/** The joint of a socket and a bus. */
public record Connection(String socket, String bus) {
    /** In the order of the machine's file. */
    public static List<Connection> allOf(Machine machine) {
        return machine.sockets().stream()
                .flatMap(socket -> socket.buses().stream().map(bus -> new Connection(socket.name(), bus)))
                .toList();
    }
}
