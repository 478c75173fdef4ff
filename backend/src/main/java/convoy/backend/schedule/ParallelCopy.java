package convoy.backend.schedule;

import static java.util.Objects.requireNonNull;

import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Value;
import convoy.backend.mir.MachineOp;
import convoy.backend.plugin.Bank;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Sequentializes a parallel copy, which is what phis, arguments, results and callee-saved registers are at an exit. A
 * location is filled once what it holds is needed no more. A cycle is broken by moving one value to a free register or,
 * if there is none, into an adder's result port.
 *
 * <p>Requires that every demanded value is live and that no location is demanded twice. Guarantees that each location
 * holds its value in an open live range, and that values which outlive the exit are still somewhere.
 */
final class ParallelCopy {
    private final Workspace work;
    private final PortEviction eviction;
    private final InstrPlacer placer;
    private final Occupancy occupancy;
    private final List<MachineInstr.Demand> pending = new ArrayList<>();
    private final List<LiveRange> filled = new ArrayList<>();
    private boolean operandsNeeded;

    ParallelCopy(Workspace work, PortEviction eviction, InstrPlacer placer) {
        this.work = work;
        this.eviction = eviction;
        this.placer = placer;
        this.occupancy = work.occupancy;
    }

    /** Copies a value to a register for an assignment. The value keeps its own home. */
    LiveRange fill(MachineInstr instr, MachineInstr.Demand demand) {
        LiveRange home = occupancy.home(demand.value());
        LiveRange liveRange = fill(instr, List.of(demand), false).get(0);
        if (home != null && home != liveRange && work.outlives(demand.value())) {
            occupancy.open(home);
        } else if (home == liveRange && work.outlives(demand.value())) {
            displace(instr, liveRange);
        }
        return liveRange;
    }

    /**
     * Returns the demands' live ranges, all open. {@code withOperands} keeps the machine instruction's own inputs alive
     * too.
     */
    List<LiveRange> fill(MachineInstr instr, List<MachineInstr.Demand> demands, boolean withOperands) {
        operandsNeeded = withOperands;
        pending.addAll(demands);
        // What is in place already must not be taken for an obstacle.
        pending.removeIf(this::adopt);
        pending.sort(Comparator.comparingInt(
                demand -> demand.value().isImmediate() ? Integer.MAX_VALUE : occupancy.ready(demand.value())));
        while (!pending.isEmpty()) {
            MachineInstr.Demand next = pending.stream()
                    .filter(demand -> vacate(instr, demand.place()))
                    .findFirst()
                    .orElse(null);
            if (next == null) {
                displace(instr, requireNonNull(occupancy.openIn(pending.get(0).place())));
                continue;
            }
            if (!adopt(next)) {
                write(instr, next);
            }
            pending.remove(next);
        }
        return filled;
    }

    private boolean adopt(MachineInstr.Demand demand) {
        LiveRange liveRange = occupancy.lastUse(demand.place()) < 0
                ? null
                : occupancy.at(demand.place(), occupancy.lastUse(demand.place()));
        if (liveRange == null || liveRange.value != demand.value() || !occupancy.canOpen(liveRange)) {
            return false;
        }
        keep(liveRange);
        return true;
    }

    /** Makes the live range its value's home, which frees the old one unless that is demanded too. */
    private void keep(LiveRange liveRange) {
        LiveRange old = occupancy.home(liveRange.value());
        // A value that rests outside the usable registers must not come to occupy one.
        boolean moves = liveRange.bank.kind() == Bank.Kind.REGISTERS && !liveRange.value().outside;
        if (old != null && old != liveRange && !filled.contains(old) && moves) {
            occupancy.close(old);
        }
        occupancy.open(liveRange);
        if (old != null && !moves) {
            occupancy.open(old);
        }
        occupancy.read(liveRange, liveRange.to);
        filled.add(liveRange);
    }

    /** Closes what is in a location if it is needed no more. Tells whether the location is then free. */
    private boolean vacate(MachineInstr instr, int location) {
        LiveRange holder = occupancy.openIn(location);
        if (holder == null) {
            return true;
        }
        Value value = holder.value();
        boolean needed = work.outlives(value)
                || pending.stream().anyMatch(demand -> demand.value() == value)
                || (operandsNeeded && Arrays.asList(instr.inputs).contains(value));
        if (needed && occupancy.home(value) == holder) {
            return false;
        }
        occupancy.close(holder);
        return true;
    }

    private void write(MachineInstr instr, MachineInstr.Demand demand) {
        Bank file = work.network.bankAt(demand.place());
        int first = Math.max(
                Math.max(occupancy.ready(demand.value()), occupancy.lastUse(demand.place())),
                work.table.horizon() - InstrPlacer.LOOK_BACK);
        int quiet = Math.max(work.table.horizon(), first);
        for (int time = first; time < quiet + InstrPlacer.LOOK_BACK; time++) {
            int mark = work.undoLog.mark();
            work.router.detours = placer.detours(time, quiet);
            Transport move = work.router.route(demand.value(), file, time, Router.ANY_BUS);
            if (move != null && occupancy.isFreeAfter(demand.place(), time)) {
                keep(occupancy.add(demand.value(), demand.place(), time + 1, time + 1, move));
                return;
            }
            work.undoLog.undo(mark);
        }
        throw new Stuck(instr);
    }

    /** Moves a value out of the way: to a free register, or, if there is none, through an adder into its result port. */
    private void displace(MachineInstr instr, LiveRange holder) {
        int first = Math.max(holder.from, work.table.horizon() - Router.WINDOW);
        int quiet = Math.max(work.table.horizon(), first);
        int mark = work.undoLog.mark();
        for (int time = first; time < quiet + InstrPlacer.LOOK_BACK; time++) {
            work.router.detours = placer.detours(time, quiet);
            if (eviction.save(holder, time)) {
                occupancy.close(holder);
                return;
            }
            work.undoLog.undo(mark);
        }
        MachineInstr parking = work.sequence.parking(holder.value());
        for (int time = quiet; time < quiet + InstrPlacer.LOOK_BACK; time++) {
            work.router.detours = placer.detours(time, quiet);
            for (MachineOp.Choice choice : parking.operation().choices()) {
                Bank port = work.bank(choice.implementation().outputs()[0]);
                if (work.start(parking, choice, time, null, false)
                        && eviction.receive(parking, choice.implementation(), time)) {
                    LiveRange parked = occupancy.at(
                            port.first(), time + choice.implementation().latency());
                    if (parked != null && occupancy.canOpen(parked)) {
                        occupancy.open(parked);
                        occupancy.close(holder);
                        return;
                    }
                }
                work.undoLog.undo(mark);
            }
        }
        throw new Stuck(instr);
    }
}
