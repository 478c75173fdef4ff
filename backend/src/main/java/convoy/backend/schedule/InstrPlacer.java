package convoy.backend.schedule;

import static java.util.Objects.requireNonNull;

import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Value;
import convoy.backend.mir.MachineOp;
import convoy.backend.plugin.Implementation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Places any machine instruction but an exit. From its earliest cycle on, every unit and operand order is tried and
 * undone, and the cheapest by cycles, moves and later copies is kept. An instruction with effects may go into the delay
 * slots of the exit before it, under the opposite guard.
 *
 * <p>Requires that everything earlier in the sequence has been placed, and that each live value has an open live range.
 * Guarantees the same afterwards, and that no operation is in its pipeline when an exit takes effect.
 */
final class InstrPlacer {
    /** How far behind the newest move a gap is looked for. */
    static final int LOOK_BACK = 64;

    /** Past everything else by this much, nothing can be in a machine instruction's way. */
    private static final int PATIENCE = 48;

    private static final int FAILED = Integer.MAX_VALUE;

    /**
     * A route may take one more detour for every so many cycles of waiting, since a busy bus mostly frees itself
     * sooner.
     */
    private static final int CYCLES_PER_DETOUR = 2;

    /**
     * Tries one way to place a machine instruction, and gives its cost apart from moves and time, or {@link #FAILED}.
     */
    private interface Option {
        int attempt(int option, int time);
    }

    private final Workspace work;
    private final PortEviction eviction;
    private final Occupancy occupancy;
    private final SelectPlacer selects;

    /** The exits that precede the current machine instruction. */
    final List<Departure> departures = new ArrayList<>();

    /** The cycle at which an exit that is still ahead has been fixed, or 0. */
    int deadline;

    InstrPlacer(Workspace work, PortEviction eviction) {
        this.work = work;
        this.eviction = eviction;
        this.occupancy = work.occupancy;
        this.selects = new SelectPlacer(work, eviction);
    }

    void place(MachineInstr instr) {
        switch (instr.kind) {
            case OPERATION ->
                search(instr, instr.operation().choices().size(), (option, time) -> operation(instr, option, time));
            case SELECT ->
                search(
                        instr,
                        SelectPlacer.options(instr, work),
                        (option, time) -> selects.attempt(instr, option, time) ? selects.cost() : FAILED);
            case GUARD -> search(instr, 1, (option, time) -> guard(instr, time));
            case ASSIGN -> assign(instr);
            case EXIT -> throw new IllegalArgumentException("an exit has its own placer");
        }
    }

    private void search(MachineInstr instr, int options, Option option) {
        int first = Math.max(Math.max(work.earliest(instr), firstAllowed(instr)), work.table.horizon() - LOOK_BACK);
        first = Math.max(first, whenRegisterIsFree(instr));
        int quiet = Math.max(work.table.horizon(), first);
        int bestCost = FAILED;
        int bestOption = 0;
        int bestTime = 0;
        boolean bestBypasses = false;
        int mark = work.undoLog.mark();
        int moves = work.table.moves();
        for (int time = first; bestCost == FAILED || time <= bestTime + 1; time++) {
            if (bestCost == FAILED
                    && time > Math.max(quiet, latestActivity(instr, time > quiet + PATIENCE)) + PATIENCE) {
                throw new Stuck(instr);
            }
            // Waiting a cycle can only pay by saving moves.
            if (bestCost != FAILED
                    && bestCost
                            <= time * Tactics.CYCLE_COST
                                    + instr.latency() * Tactics.CYCLE_COST
                                    + work.tactics.moveCost()) {
                break;
            }
            work.router.detours = detours(time, quiet);
            for (int each = 0; each < options; each++) {
                if (instr.operation != null
                        && !work.mayStart(instr, instr.operation.choices().get(each), time)) {
                    continue;
                }
                boolean bypasses = eviction.preferBypass(instr, time);
                int extra = option.attempt(each, time);
                if (extra == FAILED && bypasses) {
                    work.undoLog.undo(mark);
                    bypasses = false;
                    extra = option.attempt(each, time);
                }
                int cost = extra == FAILED
                        ? FAILED
                        : time * Tactics.CYCLE_COST + (work.table.moves() - moves) * work.tactics.moveCost() + extra;
                work.undoLog.undo(mark);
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
            eviction.preferBypass(instr, bestTime);
        }
        option.attempt(bestOption, bestTime);
        work.starts[instr.id] = bestTime;
    }

    /** Once waiting has not helped, the shortest routes must be blocked for good by registers that are taken. */
    int detours(int time, int quiet) {
        return Math.min(Math.max(0, time - quiet - 1) / CYCLES_PER_DETOUR, work.router.maxDetours);
    }

    /**
     * The last cycle in which a slow unit may still be in the way. Looking is only worth it when a machine instruction
     * seems stuck.
     */
    int latestActivity(MachineInstr instr, boolean look) {
        int latest =
                departures.isEmpty() ? 0 : departures.get(departures.size() - 1).time();
        for (int location = 0; look && location < work.network.locationCount(); location++) {
            latest = Math.max(latest, occupancy.lastUse(location));
        }
        while (look && work.table.isInFlight(latest)) {
            latest++;
        }
        return latest + instr.latency();
    }

    /** A result that is written straight to the register where it is wanted saves a copy. */
    private int whenRegisterIsFree(MachineInstr instr) {
        int wanted = work.tactics.waitsForRegister() && instr.outputs.length == 1
                ? work.nextUses.wanted(instr.outputs[0])
                : Value.NOWHERE;
        if (wanted == Value.NOWHERE) {
            return 0;
        }
        LiveRange holder = occupancy.openIn(wanted);
        return holder != null && work.outlives(holder.value()) ? 0 : occupancy.lastUse(wanted) - instr.latency() - 1;
    }

    /** A machine instruction with effects may run in the shadow of the last exit only under the opposite guard. */
    int firstAllowed(MachineInstr instr) {
        int count = exitsToPass(instr);
        if (count == 0) {
            return 0;
        }
        Departure last = departures.get(count - 1);
        return !canBeSquashed(instr, last)
                ? last.time()
                : Math.max(
                        count > 1 ? departures.get(count - 2).time() : 0,
                        occupancy.ready(requireNonNull(last.instr().guard)));
    }

    private int exitsToPass(MachineInstr instr) {
        return instr.speculable ? 0 : Math.min(instr.exitsToPass, departures.size());
    }

    private boolean canBeSquashed(MachineInstr instr, Departure exit) {
        return instr.guard == null
                && !work.sequence.dependences().plan.function().inSourceOrder
                && exit.instr().guard != null
                && work.target.guards().buses(!exit.instr().inverted) != 0;
    }

    /** The exit on which an operation must not start: for its effect, or since it would still be under way. */
    private @Nullable Departure squashedBy(MachineInstr instr, int time, int drain) {
        int count = exitsToPass(instr);
        if (count > 0 && time < departures.get(count - 1).time()) {
            return departures.get(count - 1);
        }
        Departure last = departures.isEmpty() ? null : departures.get(departures.size() - 1);
        return last != null && time < last.time() && last.time() < time + drain && canBeSquashed(instr, last)
                ? last
                : null;
    }

    /** Starts an operation or a jump. After a failure, the caller must undo. */
    boolean start(MachineInstr instr, MachineOp.Choice choice, int time) {
        Departure exit = squashedBy(instr, time, choice.implementation().drain());
        return exit != null
                ? work.start(instr, choice, time, exit.instr().guard, !exit.instr().inverted)
                : work.start(instr, choice, time, instr.guard, instr.inverted);
    }

    private int operation(MachineInstr instr, int option, int time) {
        MachineOp.Choice choice = instr.operation().choices().get(option);
        Implementation unit = choice.implementation();
        if (straddlesExit(time, unit.drain(), squashedBy(instr, time, unit.drain())) || !start(instr, choice, time)) {
            return FAILED;
        }
        work.releaseInputs(instr);
        if (!eviction.receive(instr, unit, time)) {
            return FAILED;
        }
        // An exit between a trigger and its write-back would leave the result unwritten on one path.
        int writeBack = eviction.writeBackCycles(instr, time);
        if (straddlesExit(time, writeBack, null)) {
            return FAILED;
        }
        work.table.keepInFlight(time, writeBack);
        int cost = Math.max(unit.latency(), writeBack - 1) * Tactics.CYCLE_COST + work.tactics.jitter(instr.id, option);
        for (int i = 0; i < instr.outputs.length; i++) {
            cost += work.nextUses.copiesFrom(instr.outputs[i], unit.outputs()[i], work.position)
                    * work.tactics.copyCost();
        }
        return cost;
    }

    /**
     * The code after an exit knows nothing of what is still in a unit's pipeline. An operation that an exit's guard
     * squashes is not there when that exit is taken.
     */
    private boolean straddlesExit(int time, int drain, @Nullable Departure squashing) {
        for (int i = departures.size() - 1;
                drain > 1 && i >= 0 && departures.get(i).time() > time;
                i--) {
            if (departures.get(i).time() < time + drain && !departures.get(i).equals(squashing)) {
                return true;
            }
        }
        return time < deadline && deadline < time + drain;
    }

    private int guard(MachineInstr instr, int time) {
        for (int location : work.target.guards().locations()) {
            Transport move = occupancy.isFreeAfter(location, time)
                    ? work.router.route(instr.inputs[0], work.network.bankAt(location), time, Router.ANY_BUS)
                    : null;
            if (move != null) {
                work.releaseInputs(instr);
                settle(instr.outputs[0], location, move);
                return Tactics.CYCLE_COST;
            }
        }
        return FAILED;
    }

    private void settle(Value value, int location, Transport move) {
        LiveRange liveRange = occupancy.add(value, location, move.time + 1, move.time + 1, move);
        occupancy.read(liveRange, move.time + 1);
        if (work.outlives(value)) {
            occupancy.open(liveRange);
        }
    }

    /** Fills a register at once, by the same means as an exit does, and names what is in it anew. */
    private void assign(MachineInstr instr) {
        Value input = instr.inputs[0];
        LiveRange filled =
                new ParallelCopy(work, eviction, this).fill(instr, new MachineInstr.Demand(instr.register, input));
        occupancy.close(filled);
        LiveRange renamed = occupancy.add(instr.outputs[0], instr.register, filled.from, filled.to, null);
        if (work.outlives(instr.outputs[0])) {
            occupancy.open(renamed);
        }
        work.releaseInputs(instr);
        // The input may not go on being read from a register that now belongs to the output.
        work.undoLog.setReaders(filled, -1);
        work.starts[instr.id] = filled.from - 1;
    }
}
