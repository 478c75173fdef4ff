package convoy.explore.measure;

import convoy.common.machine.Machine;
import convoy.common.machine.Socket;
import convoy.common.sim.Profile;
import convoy.explore.machine.Connection;
import java.util.HashMap;
import java.util.Map;

/** A profile as shares of its cycles, by the machine's parts. */
public final class Activity {
    private final Map<String, Double> buses = new HashMap<>();
    private final Map<String, Double> units = new HashMap<>();
    private final Map<String, Double> sockets = new HashMap<>();
    private final Map<Connection, Double> connections = new HashMap<>();

    public Activity(Machine machine, Profile profile) {
        double cycles = Math.max(1, profile.cycles());
        profile.buses().forEach(count -> buses.put(count.name(), count.count() / cycles));
        profile.units().forEach(count -> units.put(count.name(), count.count() / cycles));
        Map<String, Long> moves = new HashMap<>();
        profile.connections().forEach(count -> moves.put(count.name(), count.count()));
        for (Socket socket : machine.sockets()) {
            for (String bus : socket.buses()) {
                double share = moves.getOrDefault(
                                Profile.connectionName(
                                        socket.name(), bus, socket.direction() == Socket.Direction.INPUT),
                                0L)
                        / cycles;
                connections.put(new Connection(socket.name(), bus), share);
                sockets.merge(socket.name(), share, Double::sum);
            }
        }
    }

    public double ofBus(String bus) {
        return buses.getOrDefault(bus, 0.0);
    }

    public double ofUnit(String unit) {
        return units.getOrDefault(unit, 0.0);
    }

    /** One read can drive several buses, and is then counted for each. */
    public double ofSocket(String socket) {
        return Math.min(1, sockets.getOrDefault(socket, 0.0));
    }

    public double ofConnection(Connection connection) {
        return connections.getOrDefault(connection, 0.0);
    }
}
