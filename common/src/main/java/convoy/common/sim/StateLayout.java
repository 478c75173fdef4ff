package convoy.common.sim;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.Bus;
import convoy.common.machine.ControlUnit;
import convoy.common.machine.Guard;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.RegisterFile;
import convoy.common.program.Bits;
import convoy.common.program.Terminal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives every register and port of the machine its place in the processor's array, and hands out scratch places. */
final class StateLayout {
    /** A copy of a slot that trails it, for guards with latency. */
    private record Shadow(int slot, int lag) {}

    private final MachineIndex index;
    private final Map<Terminal, Integer> places = new HashMap<>();
    private final List<Integer> widths = new ArrayList<>(List.of(64, 64));
    private final Map<Integer, Shadow> shadows = new HashMap<>();

    StateLayout(MachineIndex index, ControlUnit control) {
        this.index = index;
        for (Bus bus : index.machine().buses()) {
            for (Guard guard : bus.guards()) {
                int ownLatency = guard instanceof Guard.OfRegister register
                        ? requireNonNull(index.file(register.file())).guardLatency()
                        : 0;
                int lag = control.guardLatency() + ownLatency - 1;
                int watched = watched(guard);
                if (lag > 0 && watched != MicroOp.ZERO && !shadows.containsKey(watched)) {
                    shadows.put(watched, new Shadow(allocate(64), lag));
                }
            }
        }
    }

    int count() {
        return widths.size();
    }

    int allocate(int width) {
        widths.add(width);
        return widths.size() - 1;
    }

    int width(int slot) {
        return widths.get(slot);
    }

    int port(String unit, String port) {
        return of(new Terminal.UnitPort(unit, port, null));
    }

    /** The slot of a register or port. */
    int of(Terminal terminal) {
        if (terminal instanceof Terminal.UnitPort port && port.operation() != null) {
            return port(port.unit(), port.port());
        }
        return places.computeIfAbsent(terminal, this::place);
    }

    private int place(Terminal terminal) {
        if (terminal instanceof Terminal.Register register) {
            RegisterFile file = requireNonNull(index.file(register.file()));
            return file.zeroRegister() && register.index() == 0 ? MicroOp.ZERO : allocate(file.width());
        }
        if (terminal instanceof Terminal.ImmediateRegister register) {
            return allocate(requireNonNull(index.immediateUnit(register.unit())).width());
        }
        Terminal.UnitPort port = (Terminal.UnitPort) terminal;
        return allocate(
                index.isReturnAddress(port.unit(), port.port())
                        ? 64
                        : requireNonNull(index.port(port.unit(), port.port())).width());
    }

    /** The slot whose bit 0 a guard tests. */
    int seenBy(Guard guard) {
        int watched = watched(guard);
        Shadow shadow = shadows.get(watched);
        return shadow == null ? watched : shadow.slot();
    }

    private int watched(Guard guard) {
        if (guard instanceof Guard.OfRegister register) {
            return of(new Terminal.Register(register.file(), register.index()));
        }
        Guard.OfPort port = (Guard.OfPort) guard;
        return port(port.unit(), port.port());
    }

    /** Adds the steps that put a step's value into a register or port, and later into its shadow. */
    void write(List<MicroOp> steps, MicroOp value, int slot, int delay) {
        long mask = Bits.mask(width(slot));
        Shadow shadow = shadows.get(slot);
        MicroOp source = value;
        if (shadow != null) {
            if (value.computation() != null) {
                int result = allocate(64);
                steps.add(value.to(result, -1, 0));
                source = MicroOp.copy(result, result, -1).when(value.guard(), value.wanted());
            }
            steps.add(source.to(shadow.slot(), mask, delay + shadow.lag()));
        }
        steps.add(source.to(slot == MicroOp.ZERO ? MicroOp.DISCARD : slot, mask, delay));
    }
}
