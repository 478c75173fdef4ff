package convoy.hardware.cost;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.AddressSpace;
import convoy.common.machine.Bus;
import convoy.common.machine.ControlUnit;
import convoy.common.machine.Guard;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.Template;
import convoy.hardware.cost.Transport.End;
import convoy.hardware.encoding.Code;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The fetch unit and the decoder. */
final class Control {
    private static final int LOOP_COUNTER_BITS = 32;

    private final MachineIndex index;
    private final Machine machine;
    private final Transport transport;
    private final int delaySlots;
    private final int guardLatency;
    /** Each guard that a bus has, without its inversion. */
    private final Set<Guard> guards;
    /** Whether instructions are decoded in the cycle before they execute. */
    private final boolean ahead;

    private record MoveField(String bus, boolean isSource) {}

    /** Bits that are passed on as they are need one register, however many ports read them. */
    private final Map<MoveField, Integer> copiedBits = new HashMap<>();

    private Counts luts = Counts.NONE;
    private int signals;

    Control(MachineIndex index, Transport transport) {
        this.index = index;
        this.transport = transport;
        machine = index.machine();
        ControlUnit unit = machine.controlUnit();
        delaySlots = unit == null ? 0 : unit.delaySlots();
        guardLatency = unit == null ? 0 : unit.guardLatency();
        guards = machine.buses().stream()
                .flatMap(bus -> bus.guards().stream())
                .map(Control::plain)
                .collect(Collectors.toSet());
        ahead = delaySlots > 0 && guards.stream().noneMatch(guard -> guard instanceof Guard.OfPort && lag(guard) == 0);
    }

    private static Guard plain(Guard guard) {
        if (guard instanceof Guard.OfRegister register) {
            return new Guard.OfRegister(register.file(), register.index(), false);
        }
        Guard.OfPort port = (Guard.OfPort) guard;
        return new Guard.OfPort(port.unit(), port.port(), false);
    }

    private int lag(Guard guard) {
        int own = guard instanceof Guard.OfRegister register
                ? requireNonNull(index.file(register.file())).guardLatency()
                : 0;
        return Math.max(0, guardLatency + own - 1);
    }

    /** For each guard in a file, how many cycles old a value the decoder wants; -1 for that of the next cycle. */
    List<Integer> guardAges(String file) {
        return guards.stream()
                .filter(guard -> guard instanceof Guard.OfRegister register
                        && register.file().equals(file))
                .map(guard -> lag(guard) - (ahead ? 1 : 0))
                .toList();
    }

    int addressBits() {
        long last = machine.codeSpace().map(AddressSpace::maxAddress).orElse(0L);
        return Code.length(Math.min(last, Integer.MAX_VALUE) + 1);
    }

    /** To the selects of the multiplexers and the indices of registers. */
    Route controls() {
        return ahead ? Route.START : decoded(Route.START);
    }

    /** From a guard or an instruction through the decoder: whether a move happens, and then which gives an index. */
    Route decoded(Route input) {
        int choices = machine.buses().stream()
                .mapToInt(bus -> bus.conditions().size())
                .max()
                .orElse(0);
        int buses = transport.sinks().keySet().stream()
                .mapToInt(socket -> transport.buses(socket).size())
                .max()
                .orElse(0);
        return input.plus(Term.DECODER_LEVEL_DELAY, Counts.muxLevels(choices) + 1 + Counts.muxLevels(2 * buses - 1))
                .through("decoder");
    }

    Part fetch() {
        int bits = addressBits();
        int depth = Math.min(delaySlots, 2) + 1;
        int waiting = delaySlots + 1 - depth;
        ControlUnit unit = machine.controlUnit();
        int loop = unit != null && unit.unit().operation("hwloop").isPresent() ? LOOP_COUNTER_BITS + 2 * bits + 2 : 0;
        return new Part(
                Part.Kind.FETCH,
                "",
                Counts.NONE.plus(Term.ADDRESS_BIT, bits).plus(Term.LOOP_BIT, loop),
                depth * bits + Math.min(depth, 2) + (waiting > 0 ? waiting + bits : 0) + loop,
                0);
    }

    Part decoder(int instructionBits) {
        Map<End, List<Bus>> readers = new HashMap<>();
        for (Bus bus : machine.buses()) {
            luts = luts.plus(Term.DECODED_SOURCE, transport.inputs(bus))
                    .plus(Term.DECODED_GUARD, bus.guards().size());
            select(transport.inputs(bus));
            copiedBits.put(new MoveField(bus.name(), true), bus.immediateWidth());
            transport
                    .sources(bus)
                    .forEach(source -> readers.computeIfAbsent(source, unused -> new ArrayList<>())
                            .add(bus));
        }
        readers.forEach((source, buses) -> operand(source, buses, true));
        transport.sinks().forEach((socket, ends) -> {
            List<Bus> buses = transport.buses(socket);
            select(buses.size());
            luts = luts.plus(Term.DECODED_DESTINATION, (double) buses.size() * ends.size());
            signals += ends.size();
            ends.forEach(end -> operand(end, buses, false));
        });
        machine.immediateUnits().forEach(this::longImmediates);
        signals += copiedBits.values().stream().mapToInt(Integer::intValue).sum();
        return new Part(Part.Kind.DECODER, "", luts, ahead ? signals : delaySlots > 0 ? instructionBits : 0, 0);
    }

    private void operand(End port, List<Bus> buses, boolean isSource) {
        if (buses.size() == 1) {
            copiedBits.merge(new MoveField(buses.get(0).name(), isSource), port.operandBits(), Math::max);
        } else {
            operand(port.operandBits(), buses.size());
        }
    }

    private void longImmediates(ImmediateUnit unit) {
        int writers = 0;
        int widest = 0;
        for (Template template : machine.templates()) {
            int bits = template.slots().stream()
                    .filter(slot -> slot.immediateUnit().equals(unit.name()))
                    .mapToInt(Template.Slot::width)
                    .sum();
            writers += bits > 0 ? 1 : 0;
            widest = Math.max(widest, bits);
        }
        if (writers > 0) {
            operand(Math.min(widest, unit.width()), writers);
            signals += 1 + Code.indexWidth(unit.size());
        }
    }

    private void select(int inputs) {
        signals += Code.indexWidth(inputs);
        luts = luts.plus(Term.SELECT_BIT, Code.indexWidth(inputs));
    }

    private void operand(int bits, int origins) {
        signals += bits;
        luts = luts.plus(Term.OPERAND_INPUT, origins > 1 ? (double) bits * origins : 0);
    }
}
