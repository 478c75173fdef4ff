package convoy.common.program.legality;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.Bus;
import convoy.common.machine.Guard;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.Port;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.OperationSet;
import convoy.common.program.Bits;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Notation;
import convoy.common.program.Terminal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What OpenASIP's loader and simulator demand of one instruction. */
final class LoadRules {
    private final MachineIndex index;
    private final Wiring wiring;
    private final OperationSet operations;
    private final List<Set<Guard>> guardsOfBus;
    private final Map<String, Boolean> knownOperations = new ConcurrentHashMap<>();

    LoadRules(MachineIndex index, Wiring wiring, OperationSet operations) {
        this.index = index;
        this.wiring = wiring;
        this.operations = operations;
        guardsOfBus = index.machine().buses().stream()
                .map(bus -> Set.copyOf(bus.guards()))
                .toList();
    }

    void check(Instruction instruction, List<String> problems) {
        int before = problems.size();
        for (Move move : instruction.moves()) {
            String problem = problemOf(move);
            if (problem != null) {
                problems.add(Notation.of(move) + ": " + problem);
            }
        }
        for (Instruction.LongImmediate immediate : instruction.immediates()) {
            ImmediateUnit unit = index.immediateUnit(immediate.destination().unit());
            if (unit == null || outside(immediate.destination().index(), Math.min(unit.size(), 256))) {
                problems.add("a long immediate cannot be written to " + Notation.of(immediate.destination()));
            }
        }
        if (problems.size() > before) {
            return;
        }
        if (TemplateChoice.of(index, instruction) == null) {
            problems.add(
                    instruction.immediates().isEmpty()
                            ? "the machine has no instruction template without a long immediate"
                            : "no instruction template with free slots can write "
                                    + instruction.immediates().stream()
                                            .map(each ->
                                                    Notation.of(each.destination()) + "=" + Notation.of(each.value()))
                                            .collect(Collectors.joining(" and ")));
        }
        if (instruction.moves().size() > 1) {
            if (wiring.assignPorts(instruction.moves(), false).isEmpty()) {
                problems.add("the register reads need more read ports than their buses reach");
            }
            if (wiring.assignPorts(instruction.moves(), true).isEmpty()) {
                problems.add("the register writes need more write ports than their buses reach");
            }
        }
    }

    private @Nullable String problemOf(Move move) {
        if (outside(move.bus(), guardsOfBus.size())) {
            return "there is no bus number " + move.bus();
        }
        Bus bus = index.machine().buses().get(move.bus());
        Guard guard = move.guard();
        if (guard != null && !guardsOfBus.get(move.bus()).contains(guard)) {
            return "bus " + bus.name() + " has no guard " + Notation.of(guard);
        }
        String problem = problemOf(move.destination(), true, move.bus());
        if (problem != null) {
            return problem;
        }
        return move.source() instanceof Terminal.ShortImmediate immediate
                ? immediateProblem(immediate.value(), bus, move.destination())
                : problemOf(move.source(), false, move.bus());
    }

    private @Nullable String immediateProblem(Constant value, Bus bus, Terminal destination) {
        int needed = Bits.needed(value, bus.signExtendsImmediates(), bus.width());
        if (needed > bus.immediateWidth()) {
            return "the immediate needs " + needed + " bits, but bus " + bus.name() + " has " + bus.immediateWidth()
                    + (bus.signExtendsImmediates() ? " signed" : " unsigned");
        }
        if (destination instanceof Terminal.UnitPort target
                && index.isControlUnit(target.unit())
                && !(value instanceof Constant.Reference)) {
            int width = requireNonNull(index.port(target.unit(), target.port())).width();
            long number = Bits.valueOf(value);
            if (Bits.needed(number, number < 0) > width) {
                return "the immediate is wider than the port's " + width + " bits";
            }
        }
        return null;
    }

    private @Nullable String problemOf(Terminal terminal, boolean writes, int bus) {
        if (terminal instanceof Terminal.UnitPort named) {
            Port port = index.port(named.unit(), named.port());
            if (port == null) {
                return "there is no port " + named.unit() + "." + named.port();
            }
            if (!wiring.joins(port, writes, bus)) {
                return unconnected(terminal, writes, bus);
            }
            return writes && port.triggers() ? triggerProblem(named) : null;
        }
        if (terminal instanceof Terminal.Register register) {
            RegisterFile file = index.file(register.file());
            if (file == null || outside(register.index(), file.size())) {
                return "there is no register " + Notation.of(terminal);
            }
        } else if (writes) {
            return "a move cannot write to " + Notation.of(terminal);
        } else if (terminal instanceof Terminal.ImmediateRegister register) {
            ImmediateUnit unit = index.immediateUnit(register.unit());
            if (unit == null || outside(register.index(), unit.size())) {
                return "there is no register " + Notation.of(terminal);
            }
        }
        return wiring.candidates(terminal, writes, bus).isEmpty() ? unconnected(terminal, writes, bus) : null;
    }

    private String unconnected(Terminal terminal, boolean writes, int bus) {
        return "bus " + index.machine().buses().get(bus).name() + " is not connected to "
                + (writes ? "write " : "read ") + Notation.of(terminal);
    }

    private @Nullable String triggerProblem(Terminal.UnitPort trigger) {
        String name = trigger.operation();
        if (name == null) {
            return "a move to a trigger port must name its operation";
        }
        UnitOperation operation = index.operation(trigger.unit(), name);
        if (operation == null) {
            return "unit " + trigger.unit() + " has no operation " + name;
        }
        if (!knownOperations.computeIfAbsent(name, key -> operations.find(key).isPresent())) {
            return "operation " + name + " is not defined in any operation file";
        }
        for (UnitOperation.Binding binding : operation.bindings()) {
            if (binding.port().equals(trigger.port())) {
                return null;
            }
        }
        return "no operand of " + name + " is bound to the trigger port";
    }

    private static boolean outside(int position, int size) {
        return position < 0 || position >= size;
    }
}
