package convoy.explore.design;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.Bus;
import convoy.common.machine.Machine;
import convoy.common.machine.Port;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.Socket;
import convoy.explore.machine.Connection;
import convoy.explore.machine.Connections;
import convoy.explore.machine.Ports;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** A machine's connections under change, with the traffic that each should carry. Buses are numbered. */
final class Crossbar {
    /** One socket's connections. */
    static final class Tap {
        final String socket;
        final boolean isSink;
        final int width;
        final BitSet buses = new BitSet();

        /** By bus, in moves per cycle. */
        final double[] traffic;

        private Tap(String socket, boolean isSink, int width, int busCount) {
            this.socket = socket;
            this.isSink = isSink;
            this.width = width;
            traffic = new double[busCount];
        }

        double use() {
            double use = 0;
            for (int bus = buses.nextSetBit(0); bus >= 0; bus = buses.nextSetBit(bus + 1)) {
                use += traffic[bus];
            }
            return use;
        }

        /** Its moves go over the remaining buses. */
        void disconnect(int bus) {
            buses.clear(bus);
            buses.stream().forEach(other -> traffic[other] += traffic[bus] / buses.cardinality());
            traffic[bus] = 0;
        }
    }

    /** A LUT chooses among so many inputs, so a socket on more buses needs a second level. */
    static final int LUT_INPUTS = 4;

    final int busCount;
    final List<Tap> taps = new ArrayList<>();

    private final Sketch sketch;
    private final List<List<Tap>> reads = new ArrayList<>();
    private final List<List<Tap>> writes = new ArrayList<>();
    private final BitSet widestImmediates = new BitSet();

    Crossbar(Sketch sketch, ToDoubleFunction<Connection> traffic) {
        this.sketch = sketch;
        Machine machine = sketch.machine();
        List<String> buses = machine.buses().stream().map(Bus::name).toList();
        busCount = buses.size();
        Map<String, Integer> widths = new HashMap<>();
        for (Port port : Ports.all(machine)) {
            Ports.sockets(port).forEach(socket -> widths.merge(socket, port.width(), Math::max));
        }
        for (Socket socket : machine.sockets()) {
            Tap tap = new Tap(
                    socket.name(),
                    socket.direction() == Socket.Direction.INPUT,
                    widths.getOrDefault(socket.name(), 0),
                    busCount);
            for (String bus : socket.buses()) {
                tap.buses.set(buses.indexOf(bus));
                tap.traffic[buses.indexOf(bus)] = traffic.applyAsDouble(new Connection(socket.name(), bus));
            }
            if (!tap.buses.isEmpty()) {
                taps.add(tap);
            }
        }
        for (RegisterFile file : sketch.files()) {
            reads.add(tapsOf(file, Socket.Direction.OUTPUT));
            writes.add(tapsOf(file, Socket.Direction.INPUT));
        }
        int widest = machine.buses().stream().mapToInt(Bus::immediateWidth).reduce(0, Math::max);
        for (int bus = 0; bus < busCount; bus++) {
            widestImmediates.set(bus, machine.buses().get(bus).immediateWidth() == widest);
        }
    }

    private List<Tap> tapsOf(RegisterFile file, Socket.Direction direction) {
        List<String> sockets = Ports.sockets(file.ports(), direction);
        return taps.stream().filter(tap -> sockets.contains(tap.socket)).toList();
    }

    List<Tap> sources(int bus) {
        return taps.stream().filter(tap -> !tap.isSink && tap.buses.get(bus)).toList();
    }

    /** The inputs of a bus's multiplexer. Narrow sources add next to nothing to it. */
    int inputs(int bus) {
        return (sketch.machine().buses().get(bus).immediateWidth() > 0 ? 1 : 0)
                + (int) sources(bus).stream().filter(tap -> tap.width > 1).count();
    }

    /** Moves per cycle. */
    double load(int bus) {
        double load = 0;
        for (Tap tap : taps) {
            load += tap.isSink ? tap.traffic[bus] : 0;
        }
        return load;
    }

    /** For each bit of a multiplexer. */
    static int muxLuts(int inputs) {
        return (inputs + 1) / (LUT_INPUTS - 1);
    }

    /**
     * Whether each way that a program may need would remain without a connection, whether or not those that were
     * measured took it: from the registers to each port and back, from file to file, and from a constant to each file.
     */
    boolean canSpare(Tap tap, int bus) {
        int before = waysAffectedBy(tap);
        tap.buses.clear(bus);
        boolean spare = !tap.buses.isEmpty() && waysAffectedBy(tap) == before;
        tap.buses.set(bus);
        return spare;
    }

    private int waysAffectedBy(Tap tap) {
        int ways = 0;
        for (List<Tap> file : tap.isSink ? reads : writes) {
            ways += reaches(file, tap.buses) ? 1 : 0;
        }
        for (List<Tap> file : tap.isSink ? writes : reads) {
            ways += file.contains(tap) ? waysOfFile(file, tap.isSink) : 0;
        }
        return ways;
    }

    /** Into a file through its inputs, or out of it through its outputs. */
    private int waysOfFile(List<Tap> file, boolean inputs) {
        BitSet buses = new BitSet();
        file.forEach(tap -> buses.or(tap.buses));
        int ways = inputs && buses.intersects(widestImmediates) ? 1 : 0;
        for (Tap tap : taps) {
            ways += tap.isSink != inputs && buses.intersects(tap.buses) ? 1 : 0;
        }
        return ways;
    }

    private static boolean reaches(List<Tap> file, BitSet buses) {
        for (Tap tap : file) {
            if (tap.buses.intersects(buses)) {
                return true;
            }
        }
        return false;
    }

    /** The machine with these connections. A bus that is left without a use goes. */
    Sketch finish() {
        Machine machine = sketch.machine();
        Set<Connection> all = new LinkedHashSet<>();
        for (Tap tap : taps) {
            tap.buses.stream()
                    .forEach(bus -> all.add(new Connection(
                            tap.socket, requireNonNull(machine.buses().get(bus)).name())));
        }
        return sketch.with(Connections.keepOnly(Connections.add(machine, all), all));
    }
}
