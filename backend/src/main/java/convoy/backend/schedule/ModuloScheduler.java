package convoy.backend.schedule;

import static java.util.Objects.requireNonNull;

import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.MemoryOrder;
import convoy.backend.flow.Value;
import convoy.backend.mir.Effect;
import convoy.backend.mir.MachineOp;
import convoy.backend.plugin.Guards;
import convoy.backend.plugin.Implementation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The modulo scheduler, for software pipelining. It places the moves of one iteration in a reservation table that wraps
 * around, so that another iteration can start in every initiation interval. Machine instructions are taken in the
 * sequence's order, and none is evicted: if one finds no place, the attempt fails, and {@link Pipelining} changes the order.
 *
 * <p>An iteration's jump takes effect at the end of one of its stages. Only the iteration whose jump is next to take
 * effect, and older ones, are sure to be wanted, so machine instructions that can fail or be seen go in that stage or a
 * later one. That makes the trip count irrelevant.
 *
 * <p>Requires a loop of one block that stores no spilled value. Guarantees that overlapping iterations share no bus,
 * socket, unit resource or location in any cycle, that dependences through memory hold between them, and that an
 * unwanted iteration changes nothing that is read after the loop.
 */
final class ModuloScheduler {
    /**
     * Each stage adds an initiation interval to the prologue and the epilogue, and more seldom shorten the interval.
     */
    static final int MAX_STAGES = 6;

    private static final int FAILED = Integer.MAX_VALUE;

    /** Moves count so many times their usual cost here, since only they can make the initiation interval too short. */
    private static final int MOVE_WEIGHT = 2;

    /** How many cycles before its register is free a result may be ready, if the tactics let it wait in its port. */
    private static final int PORT_WAIT = 2;

    /** A result whose reader comes more cycles later than this goes through a register, to free its unit. */
    private static final int MAX_HOLD = 3;

    /** What finds no place in so many cycles seldom finds one later, and looking costs most of a failed attempt. */
    private static final int MAX_WAIT = 24;

    /** A condition reaches its guard register through at most so many other files; more would not fit an interval. */
    private static final int MAX_GUARD_COPIES = 2;

    /** With so many guard registers, one can be left to the jump. */
    private static final int GUARDS_TO_SPARE_ONE = 3;

    final Workspace work;
    final LoopShape shape;
    final KernelValues values;
    final int initiationInterval;

    /** Where each value that is needed behind the loop ends up. */
    final Map<Value, Integer> resultRegisters;

    /** How many stages of an iteration have run when its jump takes effect. */
    int decidedAfter;

    /** The machine instruction at which the attempt ended, or null if it succeeded. */
    @Nullable
    MachineInstr failed;

    private final Occupancy occupancy;
    private final List<MachineInstr> placed = new ArrayList<>();

    /** The condition that each guard is made from. A guard register is written for its reader, as late as possible. */
    private final Map<Value, Value> conditions = new HashMap<>();

    private ModuloScheduler(
            LoopShape shape,
            int initiationInterval,
            Tactics tactics,
            List<Integer> registers,
            Map<Value, Integer> resultRegisters) {
        this.shape = shape;
        this.initiationInterval = initiationInterval;
        this.resultRegisters = resultRegisters;
        work = new Workspace(shape.sequence, tactics, initiationInterval, registers);

        occupancy = work.occupancy;
        values = new KernelValues(work, shape);
        work.router.maxHold = MAX_HOLD;
    }

    /** Null if the registers do not even hold the loop's results; otherwise see {@link #failed}. */
    static @Nullable ModuloScheduler schedule(
            LoopShape shape, int initiationInterval, Tactics tactics, boolean pinsPorts, Budget budget) {
        List<Integer> registers =
                new ArrayList<>(shape.sequence.dependences().plan.allocation.usable());
        shape.sequence.dependences().entering.forEach(value -> registers.remove((Integer) value.entryLocation));
        Map<Value, Integer> resultRegisters = new LinkedHashMap<>();
        List<MachineInstr.Demand> wanted =
                shape.sequence.instrs().get(shape.sequence.instrs().size() - 1).demands;
        for (Value result : shape.results) {
            if (!shape.carried.containsValue(result)) {
                if (registers.isEmpty()) {
                    return null;
                }
                Integer register = wanted.stream()
                        .filter(demand -> demand.value() == result)
                        .map(MachineInstr.Demand::place)
                        .filter(registers::contains)
                        .findFirst()
                        .orElse(registers.get(0));
                registers.remove(register);
                resultRegisters.put(result, register);
            }
        }
        ModuloScheduler kernel = new ModuloScheduler(shape, initiationInterval, tactics, registers, resultRegisters);
        if (pinsPorts) {
            kernel.values.pinPorts();
        }
        kernel.failed = kernel.run() ? null : shape.body().get(kernel.work.position);
        budget.charge(kernel.work);
        return kernel;
    }

    private boolean run() {
        List<MachineInstr> body = shape.body();
        int[] lastUse = work.nextUses.lastUse;
        int decided = -1;
        for (MachineInstr instr : body) {
            if (instr.kind == MachineInstr.Kind.GUARD) {
                conditions.put(instr.outputs[0], instr.inputs[0]);
                lastUse[instr.inputs[0].id] = Math.max(lastUse[instr.inputs[0].id], lastUse[instr.outputs[0].id]);
            }
        }
        MachineInstr jump = shape.jump();
        for (Value operand : jump.guard == null
                ? Arrays.asList(jump.inputs)
                : List.of(jump.inputs[0], requireNonNull(conditions.get(jump.guard)))) {
            decided = Math.max(decided, work.nextUses.definedAt[operand.id]);
        }
        // What is carried on needs no register for that once it has been written.
        Arrays.setAll(lastUse, id -> lastUse[id] == shape.end ? -1 : lastUse[id]);
        for (int i = 0; i < shape.end; i++) {
            int position = i;
            body.get(i).forEachUse(value -> keepUntil(conditions.getOrDefault(value, value), position));
        }
        Stream.concat(Arrays.stream(jump.inputs), Stream.ofNullable(conditions.get(jump.guard)))
                .forEach(value -> keepUntil(value, shape.end));
        for (int i = 0; i < shape.end; i++) {
            if ((i == decided + 1 && !placeJump(jump)) || !place(body.get(i), i)) {
                return false;
            }
        }
        return (decidedAfter > 0 || placeJump(jump))
                && shape.carried.values().stream().allMatch(values::carry)
                && keepResults();
    }

    private void keepUntil(Value value, int position) {
        work.nextUses.lastUse[value.id] = Math.max(work.nextUses.lastUse[value.id], position);
    }

    /** The first cycle of the stage in which an iteration is known to be wanted. */
    private int certain() {
        return Math.max(0, decidedAfter - 1) * initiationInterval;
    }

    /**
     * Even a load that cannot fail waits, since nothing could verify one that belongs to no iteration of the program.
     */
    private static boolean mayRunEarly(MachineInstr instr) {
        return instr.speculable && instr.access == null;
    }

    private boolean placeJump(MachineInstr jump) {
        int delay = work.target.delaySlots() + 1;
        for (decidedAfter = 1; decidedAfter < MAX_STAGES; decidedAfter++) {
            int time = decidedAfter * initiationInterval - delay;
            for (MachineOp.Choice choice : jump.operation().choices()) {
                int mark = work.undoLog.mark();
                if (time >= earliest(jump)
                        && prepare(jump, time)
                        && work.start(jump, choice, time, jump.guard, jump.inverted)) {
                    return placed.stream().allMatch(instr -> mayRunEarly(instr) || work.starts[instr.id] >= certain());
                }
                work.undoLog.undo(mark);
            }
        }
        return false;
    }

    private int earliest(MachineInstr instr) {
        int time = instr.kind == MachineInstr.Kind.EXIT || mayRunEarly(instr) ? 0 : certain();
        for (MachineInstr.Dependence dependence : instr.after) {
            time = Math.max(time, work.starts[dependence.instr()] + dependence.distance());
        }
        for (Value input : instr.inputs) {
            time = Math.max(time, Math.max(occupancy.ready(input), values.firstRead(input)));
        }
        return instr.guard == null
                ? time
                : Math.max(time, occupancy.ready(requireNonNull(conditions.get(instr.guard))) + 1);
    }

    private boolean place(MachineInstr instr, int position) {
        work.position = position;
        if (instr.kind == MachineInstr.Kind.GUARD) {
            return true;
        }
        int first = earliest(instr);
        int last = MAX_STAGES * initiationInterval - 1;
        for (MachineInstr other : instr.effect.compareTo(Effect.READS) < 0 ? List.<MachineInstr>of() : placed) {
            for (int apart = 1; apart < MAX_STAGES; apart++) {
                int after = MemoryOrder.distance(work.target, other, instr, apart);
                int before = MemoryOrder.distance(work.target, instr, other, apart);
                first = after == MemoryOrder.FREE
                        ? first
                        : Math.max(first, work.starts[other.id] + after - apart * initiationInterval);
                last = before == MemoryOrder.FREE
                        ? last
                        : Math.min(last, work.starts[other.id] + apart * initiationInterval - before);
            }
        }
        int timely = first;
        for (Value output : instr.outputs) {
            int due = Math.max(values.firstWrite(output), shape.results.contains(output) ? certain() : 0);
            timely = Math.max(timely, due - instr.latency() - (work.tactics.waitsForRegister() ? 0 : PORT_WAIT));
        }
        last = Math.min(last, timely + Math.min(initiationInterval + 1, MAX_WAIT));
        placed.add(instr);
        if (search(instr, timely, last)) {
            return true;
        }
        // Any route is better than giving up, and so is a result that has to wait elsewhere for its register.
        work.router.maxHold = Integer.MAX_VALUE;
        work.router.detours = 1;
        boolean found = search(instr, timely, last) || (first < timely && search(instr, first, timely - 1));
        work.router.maxHold = MAX_HOLD;
        work.router.detours = 0;
        return found;
    }

    private boolean search(MachineInstr instr, int first, int last) {
        int options = instr.operation != null ? instr.operation.choices().size() : SelectPlacer.options(instr, work);
        int mark = work.undoLog.mark();
        int moves = work.table.moves();
        int bestCost = FAILED;
        int bestOption = 0;
        int bestTime = 0;
        for (int time = first;
                time <= last && (bestCost == FAILED || time <= bestTime + work.tactics.moveCost() / MOVE_WEIGHT);
                time++) {
            for (int option = 0; option < options; option++) {
                if (instr.operation != null
                        && !work.mayStart(instr, instr.operation.choices().get(option), time)) {
                    continue;
                }
                int extra = attempt(instr, option, time);
                int cost = extra == FAILED
                        ? FAILED
                        : extra
                                + time * Tactics.CYCLE_COST
                                + MOVE_WEIGHT * (work.table.moves() - moves) * work.tactics.moveCost();
                work.undoLog.undo(mark);
                if (cost < bestCost) {
                    bestCost = cost;
                    bestOption = option;
                    bestTime = time;
                }
            }
        }
        work.starts[instr.id] = bestTime;
        return bestCost != FAILED && attempt(instr, bestOption, bestTime) != FAILED;
    }

    private int attempt(MachineInstr instr, int option, int time) {
        int cost = work.tactics.jitter(instr.id, option);
        if (!prepare(instr, time)) {
            return FAILED;
        }
        if (instr.operation == null) {
            if (!select(instr, option, time)) {
                return FAILED;
            }
            release(instr);
        } else {
            MachineOp.Choice choice = instr.operation.choices().get(option);
            Implementation unit = choice.implementation();
            if (!work.start(instr, choice, time, instr.guard, instr.inverted)) {
                return FAILED;
            }
            release(instr);
            if (!PortEviction.receive(work, instr, unit, time, values::receive)) {
                return FAILED;
            }
            cost += unit.latency() * Tactics.CYCLE_COST;
            for (int i = 0; i < instr.outputs.length; i++) {
                cost += MOVE_WEIGHT
                        * work.nextUses.copiesFrom(instr.outputs[i], unit.outputs()[i], work.position)
                        * work.tactics.moveCost();
            }
        }
        return Arrays.stream(instr.outputs).allMatch(values::carry) ? cost : FAILED;
    }

    private void release(MachineInstr instr) {
        for (Value input : instr.inputs) {
            work.releaseIfDead(input);
        }
        if (instr.guard != null) {
            work.releaseIfDead(requireNonNull(conditions.get(instr.guard)));
        }
    }

    /** Brings a machine instruction's inputs within reach, and sets its guard. */
    private boolean prepare(MachineInstr instr, int time) {
        for (Value input : instr.inputs) {
            if (!values.bringNear(input, time)) {
                return false;
            }
        }
        if (instr.guard == null || work.useGuard(instr.guard, time) >= 0) {
            return true;
        }
        Value condition = requireNonNull(conditions.get(instr.guard));
        Guards guards = work.target.guards();
        // The jump comes long after its condition, which must not take a guard register that others need meanwhile.
        boolean waits = instr.kind == MachineInstr.Kind.EXIT
                && conditions.size() > 1
                && guards.locations().length < Math.min(conditions.size(), GUARDS_TO_SPARE_ONE);
        for (int copies = 0; copies <= MAX_GUARD_COPIES; copies++) {
            for (int i = 0; i < guards.locations().length; i++) {
                int location = guards.locations()[i];
                int sampled = time - guards.latencies()[i];
                for (int write = sampled - 1;
                        write >= Math.max(occupancy.ready(condition), waits ? sampled - MAX_HOLD : 0)
                                && occupancy.isUnmarked(location, write + 1, sampled);
                        write--) {
                    int mark = work.undoLog.mark();
                    Transport move = copies == 0 || values.bringNear(condition, write)
                            ? work.router.route(condition, work.network.bankAt(location), write, Router.ANY_BUS, copies)
                            : null;
                    if (move != null) {
                        occupancy.read(occupancy.add(instr.guard, location, write + 1, sampled, move), sampled);
                        return true;
                    }
                    work.undoLog.undo(mark);
                }
            }
        }
        return false;
    }

    private boolean select(MachineInstr instr, int option, int time) {
        boolean exchanged = option >= 2;
        Value base = instr.inputs[exchanged ? 1 : 0];
        Value result = instr.outputs[0];
        LiveRange home = values.sharedHome(base, result);
        LiveRange first =
                option % 2 == 1 ? inNewRegister(base, result, time) : home != null ? home : occupancy.newest(base);
        boolean inPlace = option % 2 == 0 && home == null;
        if (first == null
                || (inPlace
                        && (shape.isFixed(base)
                                || work.outlives(base)
                                || !work.isUsable[first.location]
                                || first.to > time))
                || !occupancy.canRead(first, time)) {
            return false;
        }
        occupancy.read(first, time);
        Transport move =
                work.move(instr.inputs[exchanged ? 0 : 1], first.bank, time, instr.guard, instr.inverted != exchanged);
        if (move == null || first == home) {
            return move != null && values.settle(result, first.location, move, home);
        }
        if (!occupancy.isUnmarked(first.location, time + 1, time + 1)) {
            return false;
        }
        occupancy.read(occupancy.add(result, first.location, time + 1, time + 1, move), time + 1);
        return true;
    }

    private @Nullable LiveRange inNewRegister(Value base, Value result, int time) {
        for (int file : work.filesFor(result, -1)) {
            for (int write = time - 1;
                    write >= Math.max(occupancy.ready(base), time - initiationInterval + 1)
                            && work.table.canWrite(work.bank(file), time, Router.ANY_BUS);
                    write--) {
                int register = values.roomiest(file, write + 1, time - write + 1);
                int mark = work.undoLog.mark();
                Transport move = register < 0 ? null : work.router.route(base, work.bank(file), write, Router.ANY_BUS);
                if (move != null && occupancy.isUnmarked(register, write + 1, time + 1)) {
                    return occupancy.add(base, register, write + 1, time, move);
                }
                work.undoLog.undo(mark);
            }
        }
        return null;
    }

    /** A result must be written late enough that an iteration which turns out to be unwanted does not overwrite it. */
    private boolean keepResults() {
        for (Map.Entry<Value, Integer> result : resultRegisters.entrySet()) {
            int first = Math.max(certain(), occupancy.ready(result.getKey()));
            if (!values.write(result.getKey(), result.getValue(), first, first + initiationInterval, null)) {
                return false;
            }
        }
        for (Map.Entry<Value, Value> entry : shape.carried.entrySet()) {
            if (shape.results.contains(entry.getValue())) {
                resultRegisters.put(entry.getValue(), entry.getKey().entryLocation);
                if (requireNonNull(occupancy.at(entry.getKey().entryLocation, 0)).from <= certain()) {
                    return false;
                }
            }
        }
        return length() <= MAX_STAGES * initiationInterval;
    }

    /** The cycles from an iteration's start until it is done and its units are idle. */
    int length() {
        int length = decidedAfter * initiationInterval;
        for (int time = 0; time < initiationInterval; time++) {
            for (int bus = 0; bus < work.network.busCount(); bus++) {
                Transport move = work.table.transportOn(time, bus);
                int drain = move == null || move.starts == null ? 1 : move.starts.drain();
                // An unwanted iteration's operation may have started just before the loop was left.
                length = move == null
                        ? length
                        : Math.max(
                                length,
                                (move.time < certain() ? Math.max(move.time, certain() + time) : move.time) + drain);
            }
        }
        return length;
    }
}
