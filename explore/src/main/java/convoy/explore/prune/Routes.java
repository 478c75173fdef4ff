package convoy.explore.prune;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Port;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.Socket;
import convoy.explore.machine.Ports;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The ways that values can take through a machine. Pruning keeps them all, so that every unit and register file stays
 * usable, and every constant as easy to load, for programs other than those that were measured.
 */
final class Routes {
    /** What a value needs: from where it starts to where it is wanted, through any register files on the way. */
    private record Route(String from, String to) {}

    /** Stands for whichever register file is one move away. */
    private static final String ANY_FILE = "any file";

    private final Machine machine;
    private final Map<String, Socket> sockets = new HashMap<>();
    private final Map<String, Integer> busNumbers = new HashMap<>();

    /** The buses on which each kind of value starts, and those from which each place is written. */
    private final Map<String, BitSet> sources = new HashMap<>();

    private final Map<String, BitSet> sinks = new HashMap<>();
    private final List<String> wordFiles = new ArrayList<>();
    private final Set<Route> routes = new HashSet<>();

    Routes(Machine machine) {
        this.machine = machine;
        machine.sockets().forEach(socket -> sockets.put(socket.name(), socket));
        machine.buses().forEach(bus -> busNumbers.put(bus.name(), busNumbers.size()));
        addPlaces();
        addImmediates();
        sources.forEach(this::addRoutes);
        for (String file : wordFiles) {
            sinks.forEach((sink, buses) -> addIf(buses.intersects(source(file)), ANY_FILE, sink));
            sources.forEach((source, buses) -> addIf(buses.intersects(sink(file)), source, ANY_FILE));
        }
    }

    boolean includes(Routes other) {
        return routes.containsAll(other.routes);
    }

    private void addPlaces() {
        for (FunctionUnit unit : Ports.units(machine)) {
            boolean control = !machine.functionUnits().contains(unit);
            for (Port port : unit.ports()) {
                if (control || Ports.isBound(unit, port)) {
                    addPlace("port " + unit.name() + "." + port.name(), List.of(port), port.width());
                }
            }
        }
        for (RegisterFile file : machine.registerFiles()) {
            addPlace("file " + file.name(), file.ports(), file.width());
            if (file.width() >= machine.wordBits()) {
                wordFiles.add("file " + file.name());
            }
        }
        machine.immediateUnits().forEach(unit -> addPlace("immediate unit " + unit.name(), unit.ports(), unit.width()));
    }

    private void addPlace(String name, List<Port> ports, int width) {
        sources.put(name, buses(ports, Socket.Direction.OUTPUT, width));
        sinks.put(name, buses(ports, Socket.Direction.INPUT, width));
    }

    /** A bus that is narrower than the place would cut its values. */
    private BitSet buses(List<Port> ports, Socket.Direction direction, int width) {
        BitSet buses = new BitSet();
        for (String socket : Ports.sockets(ports, direction)) {
            for (String bus : requireNonNull(sockets.get(socket)).buses()) {
                int number = requireNonNull(busNumbers.get(bus));
                buses.set(number, machine.buses().get(number).width() >= width || buses.get(number));
            }
        }
        return buses;
    }

    /** A bus offers constants of its immediate's width, and of each smaller one. */
    private void addImmediates() {
        for (int number = 0; number < machine.buses().size(); number++) {
            for (int bits = 1;
                    bits <= Math.min(machine.buses().get(number).immediateWidth(), machine.wordBits());
                    bits++) {
                sources.computeIfAbsent("constant of " + bits + " bits", unused -> new BitSet())
                        .set(number);
            }
        }
    }

    private void addRoutes(String source, BitSet start) {
        BitSet reached = (BitSet) start.clone();
        for (int before = -1; before != reached.cardinality(); ) {
            before = reached.cardinality();
            for (String file : wordFiles) {
                if (sink(file).intersects(reached)) {
                    reached.or(source(file));
                }
            }
        }
        sinks.forEach((sink, buses) -> addIf(buses.intersects(reached), source, sink));
    }

    private void addIf(boolean possible, String from, String to) {
        if (possible) {
            routes.add(new Route(from, to));
        }
    }

    private BitSet source(String name) {
        return requireNonNull(sources.get(name));
    }

    private BitSet sink(String name) {
        return requireNonNull(sinks.get(name));
    }
}
