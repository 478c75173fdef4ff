package convoy.common.program.legality;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Port;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.Socket;
import convoy.common.program.Move;
import convoy.common.program.Terminal;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which buses each socket joins, and which ports of a register file or immediate unit lie on a bus. */
public final class Wiring {
    private record Access(String owner, boolean immediateUnit, boolean writes) {}

    private final Map<String, BitSet> busesOfSocket = new HashMap<>();
    private final Map<Access, List<List<Port>>> portsByBus = new HashMap<>();

    public Wiring(Machine machine) {
        Map<String, Integer> buses = new HashMap<>();
        machine.buses().forEach(bus -> buses.put(bus.name(), buses.size()));
        Map<String, Integer> socketOrder = new HashMap<>();
        for (Socket socket : machine.sockets()) {
            BitSet joined = new BitSet();
            socket.buses().forEach(bus -> joined.set(requireNonNull(buses.get(bus))));
            busesOfSocket.put(socket.name(), joined);
            socketOrder.put(socket.name(), socketOrder.size());
        }
        for (RegisterFile file : machine.registerFiles()) {
            add(new Access(file.name(), false, false), file.ports(), buses.size(), socketOrder);
            add(new Access(file.name(), false, true), file.ports(), buses.size(), socketOrder);
        }
        for (ImmediateUnit unit : machine.immediateUnits()) {
            add(new Access(unit.name(), true, false), unit.ports(), buses.size(), socketOrder);
        }
    }

    private void add(Access access, List<Port> ports, int buses, Map<String, Integer> socketOrder) {
        portsByBus.put(
                access,
                IntStream.range(0, buses)
                        .mapToObj(bus -> ports.stream()
                                .filter(port -> joins(port, access.writes(), bus))
                                .sorted(Comparator.comparingInt(
                                        port -> socketOrder.getOrDefault(socket(port, access.writes()), 0)))
                                .toList())
                        .toList());
    }

    static @Nullable String socket(Port port, boolean writes) {
        return writes ? port.inputSocket() : port.outputSocket();
    }

    boolean joins(Port port, boolean writes, int bus) {
        BitSet buses = busesOfSocket.get(socket(port, writes));
        return buses != null && buses.get(bus);
    }

    /** The ports that can serve a register on a bus, in the order of their sockets in the machine. */
    List<Port> candidates(Terminal register, boolean writes, int bus) {
        List<List<Port>> byBus = null;
        if (register instanceof Terminal.Register general) {
            byBus = portsByBus.get(new Access(general.file(), false, writes));
        } else if (register instanceof Terminal.ImmediateRegister immediate) {
            byBus = portsByBus.get(new Access(immediate.unit(), true, writes));
        }
        return byBus == null ? List.of() : byBus.get(bus);
    }

    /**
     * For each move, the port through which OpenASIP's loader reads or writes its register, or null if it names no
     * register. Empty if the loader finds no assignment.
     */
    public Optional<List<@Nullable Port>> assignPorts(List<Move> moves, boolean writes) {
        return new PortSearch(this, moves, writes).run();
    }
}
