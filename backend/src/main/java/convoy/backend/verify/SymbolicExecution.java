package convoy.backend.verify;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.AddressSpace;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Guard;
import convoy.common.machine.Machine;
import convoy.common.machine.Port;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.Operation;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Notation;
import convoy.common.program.Terminal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs scheduled instructions on symbols, cycle by cycle, as the machine's description says that they behave. A {@link
 * Walk} chooses the instructions. Whatever is read too early, too late or through too narrow a bus comes out as another
 * term than the one that was meant.
 */
final class SymbolicExecution {
    /** An operation that could be noticed or could fail, started in a cycle if the condition holds. */
    record Start(int time, String unit, Meaning meaning, Term[] inputs, Term application, Term condition) {}

    private record Trigger(FunctionUnit unit, UnitOperation operation, Term condition) {}

    private record SlotAccess(int time, String unit, boolean stores) {}

    final List<Start> starts = new ArrayList<>();
    final List<Start> transfers = new ArrayList<>();
    final Set<String> writtenRegisters = new LinkedHashSet<>();
    final OperationResults results;

    private final Hardware hardware;
    private final Terms terms;
    private final Expectation expected;
    private final List<String> problems;
    private final Map<String, Place> places = new HashMap<>();
    private final Map<Term, SlotAccess> lastSlotAccess = new HashMap<>();
    private final AddressSpace stack;
    private int time;

    /** The operation that keeps its unit busy longest, and the last cycle in which it does. */
    private @Nullable Start lingering;

    private int busyUntil = -1;

    /** Whether a call has set the return address. */
    private boolean calling;

    SymbolicExecution(Hardware hardware, Terms terms, Expectation expected, List<String> problems) {
        this.hardware = hardware;
        this.terms = terms;
        this.expected = expected;
        this.problems = problems;
        results = new OperationResults(terms);
        stack = hardware.target.machine().dataSpace(0).orElseThrow();
    }

    /** How many instructions have run. */
    int time() {
        return time;
    }

    /** Ends the run. What comes next counts on idle units. */
    void finish() {
        if (lingering != null && busyUntil >= time) {
            problems.add("cycle " + lingering.time + ": " + lingering.application + " still occupies " + lingering.unit
                    + " after the exit");
        }
    }

    /** What a location holds once the last instruction has run. */
    Term finalValue(int location) {
        return place(hardware.nameOf(location)).at(time);
    }

    private Place place(String name) {
        return places.computeIfAbsent(name, unused -> new Place(terms.of(name, 0)));
    }

    private Place port(String unit, String port) {
        return place(unit + "." + port);
    }

    void run(Instruction instruction) {
        List<Move> moves = instruction.moves();
        Term[] values = new Term[moves.size()];
        Term[] conditions = new Term[moves.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = read(moves.get(i).source());
            conditions[i] = condition(moves.get(i).guard());
        }
        List<Trigger> triggers = new ArrayList<>();
        for (int i = 0; i < values.length; i++) {
            write(moves.get(i), values[i], conditions[i], triggers);
        }
        triggers.forEach(this::start);
        for (Instruction.LongImmediate immediate : instruction.immediates()) {
            place(Notation.of(immediate.destination())).set(time + 1, terms.constant(immediate.value()));
        }
        time++;
    }

    private Term read(Terminal source) {
        if (source instanceof Terminal.ShortImmediate immediate) {
            return terms.constant(immediate.value());
        }
        return source instanceof Terminal.UnitPort port
                ? readPort(port.unit(), port.port(), time)
                : place(Notation.of(source)).at(time);
    }

    private Term readPort(String unit, String name, int cycle) {
        Place place = port(unit, name);
        boolean lost = requireNonNull(hardware.index.port(unit, name)).noRegister() && !place.changesAt(cycle);
        return lost ? terms.garbage() : place.at(cycle);
    }

    private Term condition(@Nullable Guard guard) {
        if (guard == null) {
            return terms.always;
        }
        int latency = hardware.control.guardLatency();
        Term value;
        int sampled;
        if (guard instanceof Guard.OfRegister register) {
            int fileLatency =
                    requireNonNull(hardware.index.file(register.file())).guardLatency();
            sampled = time + 1 - latency - fileLatency;
            value = place(register.file() + "." + register.index()).at(sampled);
        } else {
            Guard.OfPort port = (Guard.OfPort) guard;
            sampled = time + 1 - Math.max(latency, 1);
            value = readPort(port.unit(), port.port(), sampled);
        }
        return terms.test(sampled < 0 ? terms.garbage() : value, guard.inverted());
    }

    private void write(Move move, Term source, Term condition, List<Trigger> triggers) {
        int busWidth = hardware.target.machine().buses().get(move.bus()).width();
        boolean squashed = terms.decide(condition).equals(terms.never);
        if (move.destination() instanceof Terminal.Register register) {
            RegisterFile file = requireNonNull(hardware.index.file(register.file()));
            String name = Notation.of(register);
            Place place = place(name);
            Term value = terms.narrowed(source, Math.min(busWidth, file.width()));
            place.set(time + 1, terms.choice(condition, value, place.at(time + 1)));
            if (!squashed) {
                writtenRegisters.add(name);
            }
            return;
        }
        Terminal.UnitPort target = (Terminal.UnitPort) move.destination();
        Port port = requireNonNull(hardware.index.port(target.unit(), target.port()));
        Term value = busWidth < port.width() ? terms.narrowed(source, busWidth) : source;
        boolean returnAddress = hardware.index.isReturnAddress(target.unit(), target.port());
        if (returnAddress && calling && !squashed) {
            problems.add("cycle " + time + ": the return address is overwritten in the delay slots of a call");
        }
        int visible = returnAddress ? time + 1 : time;
        if (port.triggers() && target.operation() != null) {
            triggers.add(new Trigger(
                    requireNonNull(hardware.index.unit(target.unit())),
                    requireNonNull(hardware.index.operation(target.unit(), target.operation())),
                    condition));
            place(triggerName(target.unit(), condition)).set(time, value);
        }
        if (!squashed) {
            Place place = port(target.unit(), target.port());
            place.set(visible, terms.choice(condition, value, readPort(target.unit(), target.port(), visible)));
        }
    }

    /** Where a trigger's own value waits, apart from that of another under the opposite guard. */
    private static String triggerName(String unit, Term condition) {
        return unit + "?" + condition.rank;
    }

    private void start(Trigger trigger) {
        FunctionUnit unit = trigger.unit;
        Meaning meaning = hardware.meaning(trigger.operation.name());
        Term[] inputs = new Term[meaning.definition.inputs().size()];
        for (int i = 0; i < inputs.length; i++) {
            String name = trigger.operation.portOf(i + 1).orElseThrow();
            Term value = requireNonNull(hardware.index.port(unit.name(), name)).triggers()
                    ? place(triggerName(unit.name(), trigger.condition)).at(time)
                    : readPort(unit.name(), name, time);
            inputs[i] = terms.given(trigger.condition, value);
        }
        Term application = meaning.apply(terms, inputs);
        Start start = new Start(time, unit.name(), meaning, inputs, application, trigger.condition);
        boolean squashed = terms.decide(trigger.condition).equals(terms.never);
        if (meaning.transfers) {
            transfers.add(start);
            if (!squashed && meaning.definition.has(Operation.Property.CALL)) {
                calling = true;
                port(unit.name(), requireNonNull(hardware.control.returnAddressPort()))
                        .set(time + 1, terms.garbage());
            }
        } else if (!squashed) {
            boolean slot = inputs.length > 0
                    && (meaning.loads || meaning.definition.has(Operation.Property.WRITES_MEMORY))
                    && stack.name().equals(unit.addressSpace())
                    && expected.slots.containsKey(inputs[0])
                    && expected.slotOperations.contains(meaning.definition.name());
            if (!slot && (!meaning.isHarmless(inputs) || expected.observed.contains(application))) {
                starts.add(start);
            }
            deliver(
                    trigger,
                    inputs.length,
                    slot ? accessSlot(start) : results.of(meaning, application, trigger.condition));
            int until = time + hardware.reach(unit, trigger.operation);
            if (until > busyUntil) {
                busyUntil = until;
                lingering = start;
            }
        } else if (expected.guarded.contains(List.of(application, trigger.condition))) {
            // The machine instructions may pass the meaningless result on, so it needs the name that it has there.
            deliver(trigger, inputs.length, results.of(meaning, application, trigger.condition));
        }
    }

    private void deliver(Trigger trigger, int inputs, Term[] outputs) {
        String unit = trigger.unit.name();
        if (hardware.target.machine().flags().contains(Machine.Flag.TRIGGER_INVALIDATES_OLD_RESULTS)) {
            for (Port each : trigger.unit.ports()) {
                Place place = port(unit, each.name());
                if (each.outputSocket() != null && !place.changesAt(time + 1)) {
                    place.set(time + 1, terms.garbage());
                }
            }
        }
        for (int i = 0; i < outputs.length; i++) {
            int operand = inputs + i + 1;
            port(unit, trigger.operation.portOf(operand).orElseThrow())
                    .set(time + trigger.operation.latency(operand), outputs[i]);
        }
    }

    private Term[] accessSlot(Start start) {
        Term address = start.inputs[0];
        boolean stores = !start.meaning.loads;
        SlotAccess last = lastSlotAccess.put(address, new SlotAccess(time, start.unit, stores));
        if (last != null
                && (last.stores || stores)
                && time - last.time < (stack.shared() || last.unit.equals(start.unit) ? 1 : 2)) {
            problems.add("cycle " + time + ": " + start.application + " follows another access to the slot too soon");
        }
        if (stores) {
            results.setSlot(address, terms.choice(start.condition, start.inputs[1], results.slot(address)));
            return new Term[0];
        }
        return new Term[] {terms.choice(start.condition, results.slot(address), terms.garbage())};
    }
}
