package convoy.worker.backend.schedule;

import convoy.worker.backend.flow.Exit;
import convoy.worker.backend.flow.Sequence;
import convoy.worker.backend.flow.Step;
import convoy.worker.backend.flow.Value;
import convoy.worker.backend.mir.MachineOp;
import convoy.worker.backend.plugin.Bank;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Schedules one sequence. Its own part is the exits: a jump goes early enough for other work to fill its delay slots. */
final class RegionScheduler {
    /** How many cycles earlier than its plain place a jump is tried at most. */
    private static final int MAX_RETRIES = 5;

    private final Workspace work;
    private final Keeper keeper;
    private final StepPlacer placer;
    private final Residence residence;
    private final List<Step> steps;
    private final int delay;

    // By position: the trail and the number of moves before the step was placed.
    private final int[] marks;
    private final int[] firstMoves;
    private int lastExit = -1;
    private List<Segment> demanded = List.of();

    RegionScheduler(Sequence sequence, Tactics tactics) {
        this(sequence, tactics, sequence.flow().plan.allocation.usable());
    }

    RegionScheduler(Sequence sequence, Tactics tactics, List<Integer> registers) {
        work = new Workspace(sequence, tactics, 0, registers);
        keeper = new Keeper(work);
        placer = new StepPlacer(work, keeper);
        residence = work.residence;
        steps = sequence.steps();
        delay = work.target.delaySlots() + 1;
        marks = new int[steps.size()];
        firstMoves = new int[steps.size()];
    }

    Schedule run() {
        Map<Value, Integer> locations = new LinkedHashMap<>();
        for (Value value : work.sequence.flow().entering) {
            if (value.entryLocation != Value.NOWHERE) {
                locations.put(value, value.entryLocation);
            }
        }
        return run(0, locations);
    }

    /** Schedules the steps from a position on, with the values that are live there in the given locations. */
    Schedule run(int start, Map<Value, Integer> locations) {
        locations.forEach((value, location) -> {
            Segment segment = residence.add(value, location, 0, 0, null);
            if (work.outlook.lastUse[value.id] >= start) {
                residence.open(segment);
            }
        });
        steps.subList(0, start).forEach(step -> work.starts[step.id] = -1);
        lastExit = start - 1;
        for (int position = start; position < steps.size(); position++) {
            if (steps.get(position).kind == Step.Kind.EXIT) {
                exit(position);
            } else {
                place(position, position + 1);
            }
        }
        return new Schedule(work, List.copyOf(placer.departures));
    }

    private void place(int from, int to) {
        for (int position = from; position < to; position++) {
            begin(position);
            placer.place(steps.get(position));
        }
    }

    private void begin(int position) {
        work.position = position;
        marks[position] = work.trail.mark();
        firstMoves[position] = work.table.transportCount();
    }

    private void exit(int position) {
        Step step = steps.get(position);
        begin(position);
        int needed = prepare(position, true);
        int time = step.operation == null
                ? settled(step.exit().last() ? needed : Math.max(needed, 1))
                : jump(position, needed);
        if (time > needed && step.operation != null) {
            time = jumpEarlier(position, needed, time);
        }
        for (Segment segment : demanded) {
            residence.read(segment, time);
            if (residence.home(segment.value()) != segment || segment.value().isImmediate()) {
                residence.close(segment);
            }
        }
        step.forEachUse(work::releaseIfDead);
        placer.departures.add(new Departure(step, time));
        lastExit = position;
    }

    /** Meets an exit's demands, and returns the first cycle at which everything before it is done. */
    private int prepare(int position, boolean withOperands) {
        Step exit = steps.get(position);
        work.position = position;
        demanded = new Demands(work, keeper, placer).fill(exit, exit.demands, withOperands);
        int needed = placer.departures.isEmpty()
                ? 0
                : placer.departures.get(placer.departures.size() - 1).time();
        for (Segment segment : demanded) {
            needed = Math.max(needed, segment.from);
        }
        for (Step step : steps.subList(lastExit + 1, position)) {
            needed = step.observable ? Math.max(needed, work.starts[step.id] + 1) : needed;
        }
        if (exit.exit().last()) {
            // Copies that nothing read must not make the region longer.
            exit.demands.forEach(demand -> removeUnreadCopies(demand.value(), exit, withOperands));
            needed = Math.max(needed, work.table.horizon());
        }
        return needed;
    }

    private void removeUnreadCopies(Value value, Step exit, boolean withOperands) {
        boolean stillNeeded = withOperands && Arrays.asList(exit.inputs).contains(value);
        for (Segment each = value.isImmediate() || stillNeeded ? null : residence.newest(value);
                each != null;
                each = each.older) {
            residence.removeIfUnread(each);
        }
    }

    private int settled(int needed) {
        int time = needed;
        while (work.table.isInFlight(time)) {
            time++;
        }
        return time;
    }

    private int earliestJump(Step step) {
        int afterLast = placer.departures.isEmpty()
                ? 0
                : placer.departures.get(placer.departures.size() - 1).time() - delay + 1;
        return Math.max(Math.max(work.earliest(step), placer.firstAllowed(step)), afterLast);
    }

    /** Places the jump in the first gap that is late enough, and returns the cycle at which it takes effect. */
    private int jump(int position, int needed) {
        Step step = steps.get(position);
        int first = Math.max(earliestJump(step), needed - delay);
        int quiet = Math.max(work.table.horizon(), first);
        int last = Math.max(quiet, placer.latestActivity(step, true)) + StepPlacer.LOOK_BACK;
        for (int time = first; time < last; time++) {
            work.router.detours = placer.detours(time, quiet);
            if (!work.table.isInFlight(time + delay) && jumpAt(step, time)) {
                return time + delay;
            }
        }
        throw new Stuck(step);
    }

    private boolean jumpAt(Step step, int time) {
        int mark = work.trail.mark();
        Bank returnAddress = work.network.bankAt(work.target.convention().returnAddress());
        for (MachineOp.Choice choice : step.operation().choices()) {
            boolean calls = step.exit().kind() == Exit.Kind.CALL;
            if (placer.start(step, choice, time)
                    && (!calls
                            || (residence.lastUse(returnAddress.first()) <= time
                                    && keeper.overwrite(returnAddress, time + 1, time + 1, null)))) {
                return true;
            }
            work.trail.undo(mark);
        }
        return false;
    }

    /** Takes back the last few steps, fixes the jump first, and sees whether they fit around it. */
    private int jumpEarlier(int position, int needed, int plainTime) {
        Step step = steps.get(position);
        int first = Math.max(Math.max(earliestJump(step), needed - delay), plainTime - delay - MAX_RETRIES);
        int[] firstMovable = {lastExit + 1};
        Stream.concat(Arrays.stream(step.inputs), Stream.ofNullable(step.guard))
                .forEach(value -> firstMovable[0] = Math.max(firstMovable[0], work.outlook.definedAt[value.id] + 1));
        int from = firstMovable[0];
        while (from < position && !hasMoveSince(from, first - 1)) {
            from++;
        }
        if (first >= plainTime - delay || (work.target.guards().inPort() && step.guard != null)) {
            return plainTime;
        }
        int mark = marks[from];
        for (int time = first; time < plainTime - delay; time++) {
            work.trail.undo(mark);
            if (fitsAround(position, from, time)) {
                return time + delay;
            }
        }
        work.trail.undo(mark);
        place(from, position);
        return jump(position, prepare(position, true));
    }

    private boolean hasMoveSince(int position, int time) {
        for (int id = firstMoves[position]; id < firstMoves[position + 1]; id++) {
            if (work.table.transport(id).time >= time) {
                return true;
            }
        }
        return false;
    }

    private boolean fitsAround(int position, int from, int time) {
        work.position = from - 1;
        work.router.detours = 0;
        placer.deadline = time + delay;
        try {
            if (!jumpAt(steps.get(position), time)) {
                return false;
            }
            place(from, position);
            return settled(Math.max(prepare(position, false), time + delay)) == time + delay;
        } catch (Stuck e) {
            return false;
        } finally {
            placer.deadline = 0;
        }
    }
}
