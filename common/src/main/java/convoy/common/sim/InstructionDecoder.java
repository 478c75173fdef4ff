package convoy.common.sim;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Guard;
import convoy.common.machine.MachineIndex;
import convoy.common.program.Bits;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Terminal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns instructions into steps that have the effect of one cycle when run in order. */
final class InstructionDecoder {
    private record Trigger(FunctionUnit unit, String operation, MicroOp condition) {}

    private final Environment environment;
    private final MachineIndex index;
    private final StateLayout slots;
    private final List<Observer> observers;
    private final Map<String, OperationDecoder.Decoded> operations = new HashMap<>();
    private final Map<String, ConflictDetector> detectors = new HashMap<>();
    private final List<Integer> scratch = new ArrayList<>();
    private int scratchInUse;

    InstructionDecoder(Environment environment, List<Observer> observers) {
        this.environment = environment;
        this.index = environment.index();
        this.slots = environment.slots();
        this.observers = observers;
    }

    MicroOp[] decode(int address, Instruction instruction) {
        scratchInUse = 0;
        List<MicroOp> steps = new ArrayList<>();
        List<Move> moves = instruction.moves();
        List<MicroOp> transports = new ArrayList<>();
        for (int i = 0; i < moves.size(); i++) {
            transports.add(transport(moves, i, steps));
        }
        for (Observer observer : observers) {
            observer.beforeMoves(address, instruction, transports, steps);
        }
        List<Trigger> triggers = new ArrayList<>();
        for (int i = 0; i < moves.size(); i++) {
            slots.write(steps, transports.get(i), slots.of(moves.get(i).destination()), 0);
            if (triggers(moves.get(i))) {
                triggers.add(trigger(moves, i, transports, steps));
            }
        }
        for (Observer observer : observers) {
            observer.afterMoves(instruction, steps);
        }
        for (Instruction.LongImmediate immediate : instruction.immediates()) {
            slots.write(
                    steps,
                    MicroOp.set(MicroOp.DISCARD, Bits.valueOf(immediate.value())),
                    slots.of(immediate.destination()),
                    0);
        }
        for (Trigger trigger : triggers) {
            addGuarded(steps, operation(trigger).steps(), trigger.condition());
        }
        for (Trigger trigger : triggers) {
            addGuarded(steps, operation(trigger).stores(), trigger.condition());
        }
        return steps.toArray(new MicroOp[0]);
    }

    /** All moves read before any writes, so a source or guard that the cycle overwrites is saved first. */
    private MicroOp transport(List<Move> moves, int position, List<MicroOp> steps) {
        Move move = moves.get(position);
        long mask = Bits.mask(index.machine().buses().get(move.bus()).width());
        MicroOp value;
        if (move.source() instanceof Terminal.ShortImmediate immediate) {
            value = MicroOp.set(MicroOp.DISCARD, Bits.valueOf(immediate.value()) & mask);
        } else {
            int source = slots.of(move.source());
            value = MicroOp.copy(
                    MicroOp.DISCARD, writes(moves.subList(0, position), source) ? saved(source, steps) : source, mask);
        }
        Guard guard = move.guard();
        if (guard == null) {
            return value;
        }
        int seen = slots.seenBy(guard);
        boolean unstable = guard instanceof Guard.OfPort || writes(moves, seen);
        return value.when(unstable ? saved(seen, steps) : seen, guard.inverted() ? 0 : 1);
    }

    private boolean writes(List<Move> moves, int slot) {
        for (Move move : moves) {
            if (slots.of(move.destination()) == slot) {
                return true;
            }
        }
        return false;
    }

    private int saved(int slot, List<MicroOp> steps) {
        int copy = nextScratch();
        steps.add(MicroOp.copy(copy, slot, -1));
        return copy;
    }

    private int nextScratch() {
        if (scratchInUse == scratch.size()) {
            scratch.add(slots.allocate(64));
        }
        return scratch.get(scratchInUse++);
    }

    private boolean triggers(Move move) {
        return move.destination() instanceof Terminal.UnitPort port
                && requireNonNull(index.port(port.unit(), port.port())).triggers();
    }

    /** Of several moves to one trigger port, the last that happens chooses the operation. */
    private Trigger trigger(List<Move> moves, int position, List<MicroOp> transports, List<MicroOp> steps) {
        Terminal.UnitPort port = (Terminal.UnitPort) moves.get(position).destination();
        MicroOp condition = transports.get(position);
        for (int later = position + 1; later < moves.size(); later++) {
            if (slots.of(moves.get(later).destination()) == slots.of(port)) {
                int wins = nextScratch();
                steps.add(MicroOp.set(wins, 0));
                addGuarded(steps, List.of(MicroOp.set(wins, 1)), condition);
                addGuarded(steps, List.of(MicroOp.set(wins, 0)), transports.get(later));
                condition = condition.when(wins, 1);
            }
        }
        return new Trigger(requireNonNull(index.unit(port.unit())), requireNonNull(port.operation()), condition);
    }

    private static void addGuarded(List<MicroOp> steps, List<MicroOp> more, MicroOp condition) {
        for (MicroOp step : more) {
            steps.add(condition.isGuarded() ? step.when(condition.guard(), condition.wanted()) : step);
        }
    }

    private OperationDecoder.Decoded operation(Trigger trigger) {
        FunctionUnit unit = trigger.unit();
        return operations.computeIfAbsent(unit.name() + "." + trigger.operation(), key -> {
            OperationDecoder.Decoded decoded = OperationDecoder.decode(
                    environment, unit, requireNonNull(index.operation(unit.name(), trigger.operation())));
            if (!index.isControlUnit(unit.name()) && ConflictDetector.watches(unit)) {
                ConflictDetector detector = detectors.computeIfAbsent(
                        unit.name(), name -> new ConflictDetector(unit, environment.processor()));
                decoded.steps().addAll(0, detector.claims(trigger.operation()));
            }
            return decoded;
        });
    }
}
