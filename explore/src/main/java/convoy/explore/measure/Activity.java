package convoy.explore.measure;

import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Socket;
import convoy.common.sim.Profile;
import convoy.explore.machine.Connection;
import convoy.explore.machine.Ports;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A profile as shares of its cycles, by the machine's parts. */
public final class Activity {
    private enum Kind {
        BUS,
        UNIT,
        OPERATION,
        CONNECTION
    }

    /** A part, as a profile names it. */
    private record Key(Kind kind, String name) {}

    private final Map<String, Socket> sockets = new HashMap<>();
    private final Map<Key, Double> shares = new LinkedHashMap<>();

    private Activity(Machine machine) {
        machine.sockets().forEach(socket -> sockets.put(socket.name(), socket));
        machine.buses().forEach(bus -> shares.put(new Key(Kind.BUS, bus.name()), 0.0));
        for (FunctionUnit unit : Ports.units(machine)) {
            shares.put(new Key(Kind.UNIT, unit.name()), 0.0);
            unit.operations().forEach(operation -> shares.put(key(unit.name(), operation.name()), 0.0));
        }
        Connection.allOf(machine).forEach(connection -> shares.put(key(connection), 0.0));
    }

    public Activity(Machine machine, Profile profile) {
        this(machine);
        double cycles = Math.max(1, profile.cycles());
        counts(profile).forEach((key, count) -> shares.replace(key, count / cycles));
    }

    /** The shares without their names, for a sweep to keep by the thousand. */
    public double[] packed() {
        return shares.values().stream().mapToDouble(Double::doubleValue).toArray();
    }

    /** The mean of {@link #packed} runs on one machine. Every run counts alike, however long it is. */
    public static Activity mean(Machine machine, List<double[]> runs) {
        Activity mean = new Activity(machine);
        int index = 0;
        for (Map.Entry<Key, Double> share : mean.shares.entrySet()) {
            int part = index++;
            share.setValue(runs.stream().mapToDouble(run -> run[part]).average().orElse(0));
        }
        return mean;
    }

    /** A part that the profile counts and the machine lacks, or a connection of the machine's that it does not list. */
    public static Optional<String> mismatch(Machine machine, Profile profile) {
        Set<Key> parts = new Activity(machine).shares.keySet();
        Set<Key> counted = counts(profile).keySet();
        return Stream.concat(
                        counted.stream().filter(key -> !parts.contains(key)),
                        parts.stream().filter(key -> key.kind() == Kind.CONNECTION && !counted.contains(key)))
                .map(key -> key.kind().name().toLowerCase(Locale.ROOT) + " " + key.name())
                .findFirst();
    }

    private static Map<Key, Long> counts(Profile profile) {
        Map<Key, Long> counts = new LinkedHashMap<>();
        profile.buses().forEach(count -> counts.put(new Key(Kind.BUS, count.name()), count.count()));
        profile.units().forEach(count -> counts.put(new Key(Kind.UNIT, count.name()), count.count()));
        profile.operations().forEach(count -> counts.put(new Key(Kind.OPERATION, count.name()), count.count()));
        profile.connections().forEach(count -> counts.put(new Key(Kind.CONNECTION, count.name()), count.count()));
        return counts;
    }

    private static Key key(String unit, String operation) {
        return new Key(Kind.OPERATION, unit + "." + operation);
    }

    private Key key(Connection connection) {
        Socket socket = sockets.get(connection.socket());
        boolean input = socket != null && socket.direction() == Socket.Direction.INPUT;
        return new Key(Kind.CONNECTION, Profile.connectionName(connection.socket(), connection.bus(), input));
    }

    public double ofBus(String bus) {
        return shares.getOrDefault(new Key(Kind.BUS, bus), 0.0);
    }

    public double ofUnit(String unit) {
        return shares.getOrDefault(new Key(Kind.UNIT, unit), 0.0);
    }

    public double ofOperation(String unit, String operation) {
        return shares.getOrDefault(key(unit, operation), 0.0);
    }

    /** One read can drive several buses, and is then counted for each. */
    public double ofSocket(String socket) {
        return Math.min(
                1,
                Stream.ofNullable(sockets.get(socket))
                        .flatMap(known -> known.buses().stream())
                        .mapToDouble(bus -> ofConnection(new Connection(socket, bus)))
                        .sum());
    }

    public double ofConnection(Connection connection) {
        return shares.getOrDefault(key(connection), 0.0);
    }
}
