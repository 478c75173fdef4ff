package convoy.worker.backend.schedule;

import static java.util.Objects.requireNonNull;

import convoy.worker.backend.flow.Step;
import convoy.worker.backend.flow.Value;
import convoy.worker.backend.mir.MachineOp;
import convoy.worker.backend.plugin.Implementation;
import java.util.ArrayList;
import java.util.List;

/** Finds the best cycle, unit and route for any step but an exit. */
final class StepPlacer {
    /** How far behind the newest move a gap is looked for. */
    static final int LOOK_BACK = 64;

    /** Past everything else by this much, nothing can be in a step's way. */
    private static final int PATIENCE = 48;

    private static final int FAILED = Integer.MAX_VALUE;

    /** Tries one way to place a step, and gives its cost apart from moves and time, or {@link #FAILED}. */
    private interface Option {
        int attempt(int option, int time);
    }

    private final Workspace work;
    private final Keeper keeper;
    private final Residence residence;
    private final Selects selects;

    /** The exits that precede the current step. */
    final List<Departure> departures = new ArrayList<>();

    /** The cycle at which an exit that is still ahead has been fixed, or 0. */
    int deadline;

    StepPlacer(Workspace work, Keeper keeper) {
        this.work = work;
        this.keeper = keeper;
        this.residence = work.residence;
        this.selects = new Selects(work, keeper);
    }

    void place(Step step) {
        switch (step.kind) {
            case OPERATION ->
                search(step, step.operation().choices().size(), (option, time) -> operation(step, option, time));
            case SELECT ->
                search(
                        step,
                        selects.options(step),
                        (option, time) -> selects.attempt(step, option, time) ? selects.cost() : FAILED);
            case GUARD -> search(step, 1, (option, time) -> guard(step, time));
            case ASSIGN -> assign(step);
            case EXIT -> throw new IllegalArgumentException("an exit has its own placer");
        }
    }

    private void search(Step step, int options, Option option) {
        int first = Math.max(Math.max(work.earliest(step), firstAllowed(step)), work.table.horizon() - LOOK_BACK);
        first = Math.max(first, whenRegisterIsFree(step));
        int quiet = Math.max(work.table.horizon(), first);
        int bestCost = FAILED;
        int bestOption = 0;
        int bestTime = 0;
        boolean bestBypasses = false;
        int mark = work.trail.mark();
        int moves = work.table.moves();
        for (int time = first; bestCost == FAILED || time <= bestTime + 1; time++) {
            if (bestCost == FAILED
                    && time > Math.max(quiet, latestActivity(step, time > quiet + PATIENCE)) + PATIENCE) {
                throw new Stuck(step);
            }
            // Waiting a cycle can only pay by saving moves.
            if (bestCost != FAILED
                    && bestCost
                            <= time * Tactics.CYCLE_COST
                                    + step.latency() * Tactics.CYCLE_COST
                                    + work.tactics.moveCost()) {
                break;
            }
            work.router.detours = detours(time, quiet);
            for (int each = 0; each < options; each++) {
                if (step.operation != null
                        && !work.mayStart(step, step.operation.choices().get(each), time)) {
                    continue;
                }
                boolean bypasses = keeper.preferBypass(step, time);
                int extra = option.attempt(each, time);
                if (extra == FAILED && bypasses) {
                    work.trail.undo(mark);
                    bypasses = false;
                    extra = option.attempt(each, time);
                }
                int cost = extra == FAILED
                        ? FAILED
                        : time * Tactics.CYCLE_COST + (work.table.moves() - moves) * work.tactics.moveCost() + extra;
                work.trail.undo(mark);
                if (cost < bestCost) {
                    bestCost = cost;
                    bestOption = each;
                    bestTime = time;
                    bestBypasses = bypasses;
                }
            }
        }
        work.router.detours = detours(bestTime, quiet);
        if (bestBypasses) {
            keeper.preferBypass(step, bestTime);
        }
        option.attempt(bestOption, bestTime);
        work.starts[step.id] = bestTime;
    }

    /** Once waiting has not helped, the shortest routes must be blocked for good by registers that are taken. */
    int detours(int time, int quiet) {
        return Math.min(Math.max(0, time - quiet - 1) / 2, work.router.maxDetours);
    }

    /** The last cycle in which a slow unit may still be in the way. Looking is only worth it when a step seems stuck. */
    int latestActivity(Step step, boolean look) {
        int latest =
                departures.isEmpty() ? 0 : departures.get(departures.size() - 1).time();
        for (int location = 0; look && location < work.network.locationCount(); location++) {
            latest = Math.max(latest, residence.lastUse(location));
        }
        while (look && work.table.isInFlight(latest)) {
            latest++;
        }
        return latest + step.latency();
    }

    /** A result that is written straight to the register where it is wanted saves a copy. */
    private int whenRegisterIsFree(Step step) {
        int wanted = work.tactics.waitsForRegister() && step.outputs.length == 1
                ? work.outlook.wanted(step.outputs[0])
                : Value.NOWHERE;
        if (wanted == Value.NOWHERE) {
            return 0;
        }
        Segment holder = residence.openIn(wanted);
        return holder != null && work.outlives(holder.value()) ? 0 : residence.lastUse(wanted) - step.latency() - 1;
    }

    /** A step with effects may run in the shadow of the last exit only under the opposite guard. */
    int firstAllowed(Step step) {
        int count = departures.size();
        if (step.speculable || count == 0) {
            return 0;
        }
        Departure last = departures.get(count - 1);
        boolean guardable = step.guard == null
                && last.step().guard != null
                && work.target.guards().buses(!last.step().inverted) != 0;
        return !guardable
                ? last.time()
                : Math.max(
                        count > 1 ? departures.get(count - 2).time() : 0,
                        residence.ready(requireNonNull(last.step().guard)));
    }

    /** Starts an operation or a jump. After a failure, the caller must undo. */
    boolean start(Step step, MachineOp.Choice choice, int time) {
        Departure last = departures.isEmpty() ? null : departures.get(departures.size() - 1);
        if (!step.speculable && last != null && time < last.time()) {
            return work.start(step, choice, time, last.step().guard, !last.step().inverted);
        }
        return work.start(step, choice, time, step.guard, step.inverted);
    }

    private int operation(Step step, int option, int time) {
        MachineOp.Choice choice = step.operation().choices().get(option);
        Implementation unit = choice.implementation();
        if (straddlesExit(time, unit.drain()) || !start(step, choice, time)) {
            return FAILED;
        }
        work.releaseInputs(step);
        if (!keeper.receive(step, unit, time)) {
            return FAILED;
        }
        // An exit between a trigger and its write-back would leave the result unwritten on one path.
        int writeBack = keeper.writeBackCycles(step, time);
        if (straddlesExit(time, writeBack)) {
            return FAILED;
        }
        work.table.keepInFlight(time, writeBack);
        int cost = Math.max(unit.latency(), writeBack - 1) * Tactics.CYCLE_COST + work.tactics.jitter(step.id, option);
        for (int i = 0; i < step.outputs.length; i++) {
            cost += work.outlook.copiesFrom(step.outputs[i], unit.outputs()[i], work.position)
                    * (work.tactics.moveCost() + 1);
        }
        return cost;
    }

    /** The code after an exit knows nothing of what is still in a unit's pipeline. */
    private boolean straddlesExit(int time, int drain) {
        for (int i = departures.size() - 1;
                drain > 1 && i >= 0 && departures.get(i).time() > time;
                i--) {
            if (departures.get(i).time() < time + drain) {
                return true;
            }
        }
        return time < deadline && deadline < time + drain;
    }

    private int guard(Step step, int time) {
        for (int location : work.target.guards().locations()) {
            Transport move = residence.isFreeAfter(location, time)
                    ? work.router.route(step.inputs[0], work.network.bankAt(location), time, Router.ANY_BUS)
                    : null;
            if (move != null) {
                work.releaseInputs(step);
                settle(step.outputs[0], location, move);
                return Tactics.CYCLE_COST;
            }
        }
        return FAILED;
    }

    private void settle(Value value, int location, Transport move) {
        Segment segment = residence.add(value, location, move.time + 1, move.time + 1, move);
        residence.read(segment, move.time + 1);
        if (work.outlives(value)) {
            residence.open(segment);
        }
    }

    /** Fills a register at once, by the same means as an exit does, and names what is in it anew. */
    private void assign(Step step) {
        Value input = step.inputs[0];
        Segment filled = new Demands(work, keeper, this).fill(step, new Step.Demand(step.register, input));
        residence.close(filled);
        Segment renamed = residence.add(step.outputs[0], step.register, filled.from, filled.to, null);
        if (work.outlives(step.outputs[0])) {
            residence.open(renamed);
        }
        work.releaseInputs(step);
        // The input may not go on being read from a register that now belongs to the output.
        work.trail.setReaders(filled, -1);
        work.starts[step.id] = filled.from - 1;
    }
}
