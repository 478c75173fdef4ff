package convoy.worker.backend.schedule;

import static java.util.Objects.requireNonNull;

import convoy.worker.backend.flow.MemoryOrder;
import convoy.worker.backend.flow.Step;
import convoy.worker.backend.flow.Value;
import convoy.worker.backend.mir.Effect;
import convoy.worker.backend.mir.MachineOp;
import convoy.worker.backend.plugin.Guards;
import convoy.worker.backend.plugin.Implementation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Modulo scheduling of moves: one iteration, placed so that another can start every {@code period} cycles.
 *
 * <p>An iteration's jump takes effect at the end of one of its stages. Only the iteration whose jump is next to take
 * effect, and older ones, are sure to be wanted, so steps that can fail or be seen go in that stage or a later one.
 * That makes the trip count irrelevant.
 */
final class Kernel {
    static final int MAX_STAGES = 6;

    private static final int FAILED = Integer.MAX_VALUE;

    final Workspace work;
    final LoopShape shape;
    final KernelValues values;
    final int period;

    /** Where each value that is needed behind the loop ends up. */
    final Map<Value, Integer> resultRegisters;

    /** How many stages of an iteration have run when its jump takes effect. */
    int decidedAfter;

    private final Residence residence;
    private final List<Step> placed = new ArrayList<>();

    /** The condition that each guard is made from. A guard register is written for its reader, as late as possible. */
    private final Map<Value, Value> conditions = new HashMap<>();

    private Kernel(
            LoopShape shape,
            int period,
            Tactics tactics,
            List<Integer> registers,
            Map<Value, Integer> resultRegisters) {
        this.shape = shape;
        this.period = period;
        this.resultRegisters = resultRegisters;
        work = new Workspace(shape.sequence, tactics, period, registers);

        residence = work.residence;
        values = new KernelValues(work, shape);
    }

    static @Nullable Kernel schedule(LoopShape shape, int period, Tactics tactics, boolean pinsPorts, Budget budget) {
        List<Integer> registers =
                new ArrayList<>(shape.sequence.flow().plan.allocation.usable());
        shape.sequence.flow().entering.forEach(value -> registers.remove((Integer) value.entryLocation));
        Map<Value, Integer> resultRegisters = new LinkedHashMap<>();
        List<Step.Demand> wanted =
                shape.sequence.steps().get(shape.sequence.steps().size() - 1).demands;
        for (Value result : shape.results) {
            if (!shape.carried.containsValue(result)) {
                if (registers.isEmpty()) {
                    return null;
                }
                Integer register = wanted.stream()
                        .filter(demand -> demand.value() == result)
                        .map(Step.Demand::place)
                        .filter(registers::contains)
                        .findFirst()
                        .orElse(registers.get(0));
                registers.remove(register);
                resultRegisters.put(result, register);
            }
        }
        Kernel kernel = new Kernel(shape, period, tactics, registers, resultRegisters);
        if (pinsPorts) {
            kernel.values.pinPorts();
        }
        boolean fits = kernel.run();
        budget.charge(kernel.work);
        return fits ? kernel : null;
    }

    private boolean run() {
        List<Step> body = shape.body();
        int[] lastUse = work.outlook.lastUse;
        int decided = -1;
        for (Step step : body) {
            if (step.kind == Step.Kind.GUARD) {
                conditions.put(step.outputs[0], step.inputs[0]);
                lastUse[step.inputs[0].id] = Math.max(lastUse[step.inputs[0].id], lastUse[step.outputs[0].id]);
            }
        }
        Step jump = shape.jump();
        for (Value operand : jump.guard == null
                ? Arrays.asList(jump.inputs)
                : List.of(jump.inputs[0], requireNonNull(conditions.get(jump.guard)))) {
            decided = Math.max(decided, work.outlook.definedAt[operand.id]);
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
        work.outlook.lastUse[value.id] = Math.max(work.outlook.lastUse[value.id], position);
    }

    /** The first cycle of the stage in which an iteration is known to be wanted. */
    private int certain() {
        return Math.max(0, decidedAfter - 1) * period;
    }

    /** Even a load that cannot fail waits, since nothing could verify one that belongs to no iteration of the program. */
    private static boolean mayRunEarly(Step step) {
        return step.speculable && step.access == null;
    }

    private boolean placeJump(Step jump) {
        int delay = work.target.delaySlots() + 1;
        for (decidedAfter = 1; decidedAfter < MAX_STAGES; decidedAfter++) {
            int time = decidedAfter * period - delay;
            for (MachineOp.Choice choice : jump.operation().choices()) {
                int mark = work.trail.mark();
                if (time >= earliest(jump)
                        && prepare(jump, time)
                        && work.start(jump, choice, time, jump.guard, jump.inverted)) {
                    return placed.stream().allMatch(step -> mayRunEarly(step) || work.starts[step.id] >= certain());
                }
                work.trail.undo(mark);
            }
        }
        return false;
    }

    private int earliest(Step step) {
        int time = step.kind == Step.Kind.EXIT || mayRunEarly(step) ? 0 : certain();
        for (Step.Dependence dependence : step.after) {
            time = Math.max(time, work.starts[dependence.step()] + dependence.distance());
        }
        for (Value input : step.inputs) {
            time = Math.max(time, Math.max(residence.ready(input), values.firstRead(input)));
        }
        return step.guard == null
                ? time
                : Math.max(time, residence.ready(requireNonNull(conditions.get(step.guard))) + 1);
    }

    private boolean place(Step step, int position) {
        work.position = position;
        if (step.kind == Step.Kind.GUARD) {
            return true;
        }
        int first = earliest(step);
        for (Value output : step.outputs) {
            int due = Math.max(values.firstWrite(output), shape.results.contains(output) ? certain() : 0);
            first = Math.max(first, due - step.latency() - (work.tactics.waitsForRegister() ? 0 : 2));
        }
        int last = Math.min(first + period + 1, MAX_STAGES * period - 1);
        for (Step other : step.effect.compareTo(Effect.READS) < 0 ? List.<Step>of() : placed) {
            for (int apart = 1; apart < MAX_STAGES; apart++) {
                int after = MemoryOrder.distance(work.target, other, step, apart);
                int before = MemoryOrder.distance(work.target, step, other, apart);
                first = after == MemoryOrder.FREE
                        ? first
                        : Math.max(first, work.starts[other.id] + after - apart * period);
                last = before == MemoryOrder.FREE
                        ? last
                        : Math.min(last, work.starts[other.id] + apart * period - before);
            }
        }
        placed.add(step);
        return search(step, first, last);
    }

    private boolean search(Step step, int first, int last) {
        int options = step.operation != null
                ? step.operation.choices().size()
                : work.target.guards().canWrite(!step.inverted) ? 4 : 2;
        int mark = work.trail.mark();
        int moves = work.table.moves();
        int bestCost = FAILED;
        int bestOption = 0;
        int bestTime = 0;
        // Time is cheap here and moves are dear, since only they can make the period too short.
        for (int time = first;
                time <= last && (bestCost == FAILED || time <= bestTime + work.tactics.moveCost() / 2);
                time++) {
            for (int option = 0; option < options; option++) {
                if (step.operation != null
                        && !work.mayStart(step, step.operation.choices().get(option), time)) {
                    continue;
                }
                int extra = attempt(step, option, time);
                int cost = extra == FAILED
                        ? FAILED
                        : extra
                                + time * Tactics.CYCLE_COST
                                + 2 * (work.table.moves() - moves) * work.tactics.moveCost();
                work.trail.undo(mark);
                if (cost < bestCost) {
                    bestCost = cost;
                    bestOption = option;
                    bestTime = time;
                }
            }
        }
        work.starts[step.id] = bestTime;
        return bestCost != FAILED && attempt(step, bestOption, bestTime) != FAILED;
    }

    private int attempt(Step step, int option, int time) {
        int cost = work.tactics.jitter(step.id, option);
        if (!prepare(step, time)) {
            return FAILED;
        }
        if (step.operation == null) {
            if (!select(step, option, time)) {
                return FAILED;
            }
            release(step);
        } else {
            MachineOp.Choice choice = step.operation.choices().get(option);
            Implementation unit = choice.implementation();
            if (!work.start(step, choice, time, step.guard, step.inverted)) {
                return FAILED;
            }
            release(step);
            if (!Keeper.receive(work, step, unit, time, values::receive)) {
                return FAILED;
            }
            cost += unit.latency() * Tactics.CYCLE_COST;
            for (int i = 0; i < step.outputs.length; i++) {
                cost += 2
                        * work.outlook.copiesFrom(step.outputs[i], unit.outputs()[i], work.position)
                        * work.tactics.moveCost();
            }
        }
        return Arrays.stream(step.outputs).allMatch(values::carry) ? cost : FAILED;
    }

    private void release(Step step) {
        for (Value input : step.inputs) {
            work.releaseIfDead(input);
        }
        if (step.guard != null) {
            work.releaseIfDead(requireNonNull(conditions.get(step.guard)));
        }
    }

    /** Brings a step's inputs within reach, and sets its guard. */
    private boolean prepare(Step step, int time) {
        for (Value input : step.inputs) {
            if (!values.bringNear(input, time)) {
                return false;
            }
        }
        if (step.guard == null || work.useGuard(step.guard, time) >= 0) {
            return true;
        }
        Value condition = requireNonNull(conditions.get(step.guard));
        Guards guards = work.target.guards();
        for (int copies = 0; copies <= 2; copies++) {
            for (int i = 0; i < guards.locations().length; i++) {
                int location = guards.locations()[i];
                int sampled = time - guards.latencies()[i];
                for (int write = sampled - 1;
                        write >= residence.ready(condition) && residence.isUnmarked(location, write + 1, sampled);
                        write--) {
                    int mark = work.trail.mark();
                    Transport move = copies == 0 || values.bringNear(condition, write)
                            ? work.router.route(condition, work.network.bankAt(location), write, Router.ANY_BUS, copies)
                            : null;
                    if (move != null) {
                        residence.read(residence.add(step.guard, location, write + 1, sampled, move), sampled);
                        return true;
                    }
                    work.trail.undo(mark);
                }
            }
        }
        return false;
    }

    private boolean select(Step step, int option, int time) {
        boolean exchanged = option >= 2;
        Value base = step.inputs[exchanged ? 1 : 0];
        Value result = step.outputs[0];
        Segment home = values.sharedHome(base, result);
        Segment first =
                option % 2 == 1 ? inNewRegister(base, result, time) : home != null ? home : residence.newest(base);
        boolean inPlace = option % 2 == 0 && home == null;
        if (first == null
                || (inPlace
                        && (shape.isFixed(base)
                                || work.outlives(base)
                                || !work.isUsable[first.location]
                                || first.to > time))
                || !residence.canRead(first, time)) {
            return false;
        }
        residence.read(first, time);
        Transport move =
                work.move(step.inputs[exchanged ? 0 : 1], first.bank, time, step.guard, step.inverted != exchanged);
        if (move == null || first == home) {
            return move != null && values.settle(result, first.location, move, home);
        }
        if (!residence.isUnmarked(first.location, time + 1, time + 1)) {
            return false;
        }
        residence.read(residence.add(result, first.location, time + 1, time + 1, move), time + 1);
        return true;
    }

    private @Nullable Segment inNewRegister(Value base, Value result, int time) {
        for (int file : work.filesFor(result, -1)) {
            for (int write = time - 1;
                    write >= Math.max(residence.ready(base), time - period + 1)
                            && work.table.canWrite(work.bank(file), time, Router.ANY_BUS);
                    write--) {
                int register = values.roomiest(file, write + 1, time - write + 1);
                int mark = work.trail.mark();
                Transport move = register < 0 ? null : work.router.route(base, work.bank(file), write, Router.ANY_BUS);
                if (move != null && residence.isUnmarked(register, write + 1, time + 1)) {
                    return residence.add(base, register, write + 1, time, move);
                }
                work.trail.undo(mark);
            }
        }
        return null;
    }

    /** A result must be written late enough that an iteration which turns out to be unwanted does not overwrite it. */
    private boolean keepResults() {
        for (Map.Entry<Value, Integer> result : resultRegisters.entrySet()) {
            int first = Math.max(certain(), residence.ready(result.getKey()));
            if (!values.write(result.getKey(), result.getValue(), first, first + period, null)) {
                return false;
            }
        }
        for (Map.Entry<Value, Value> entry : shape.carried.entrySet()) {
            if (shape.results.contains(entry.getValue())) {
                resultRegisters.put(entry.getValue(), entry.getKey().entryLocation);
                if (requireNonNull(residence.at(entry.getKey().entryLocation, 0)).from <= certain()) {
                    return false;
                }
            }
        }
        return length() <= MAX_STAGES * period;
    }

    /** The cycles from an iteration's start until it is done and its units are idle. */
    int length() {
        int length = decidedAfter * period;
        for (int time = 0; time < period; time++) {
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
