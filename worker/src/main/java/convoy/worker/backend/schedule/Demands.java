package convoy.worker.backend.schedule;

import static java.util.Objects.requireNonNull;

import convoy.worker.backend.flow.Step;
import convoy.worker.backend.flow.Value;
import convoy.worker.backend.mir.MachineOp;
import convoy.worker.backend.plugin.Bank;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Brings values to the locations in which they are demanded, as if all were copied at once. */
final class Demands {
    private final Workspace work;
    private final Keeper keeper;
    private final StepPlacer placer;
    private final Residence residence;
    private final List<Step.Demand> pending = new ArrayList<>();
    private final List<Segment> filled = new ArrayList<>();
    private boolean operandsNeeded;

    Demands(Workspace work, Keeper keeper, StepPlacer placer) {
        this.work = work;
        this.keeper = keeper;
        this.placer = placer;
        this.residence = work.residence;
    }

    /** Copies a value to a register for an assignment. The value keeps its own home. */
    Segment fill(Step step, Step.Demand demand) {
        Segment home = residence.home(demand.value());
        Segment segment = fill(step, List.of(demand), false).get(0);
        if (home != null && home != segment && work.outlives(demand.value())) {
            residence.open(home);
        } else if (home == segment && work.outlives(demand.value())) {
            displace(step, segment);
        }
        return segment;
    }

    /** Returns the demands' segments, all open. {@code withOperands} keeps the step's own inputs alive too. */
    List<Segment> fill(Step step, List<Step.Demand> demands, boolean withOperands) {
        operandsNeeded = withOperands;
        pending.addAll(demands);
        // What is in place already must not be taken for an obstacle.
        pending.removeIf(this::adopt);
        pending.sort(Comparator.comparingInt(
                demand -> demand.value().isImmediate() ? Integer.MAX_VALUE : residence.ready(demand.value())));
        while (!pending.isEmpty()) {
            Step.Demand next = pending.stream()
                    .filter(demand -> vacate(step, demand.place()))
                    .findFirst()
                    .orElse(null);
            if (next == null) {
                displace(step, requireNonNull(residence.openIn(pending.get(0).place())));
                continue;
            }
            if (!adopt(next)) {
                write(step, next);
            }
            pending.remove(next);
        }
        return filled;
    }

    private boolean adopt(Step.Demand demand) {
        Segment segment = residence.lastUse(demand.place()) < 0
                ? null
                : residence.at(demand.place(), residence.lastUse(demand.place()));
        if (segment == null || segment.value != demand.value() || !residence.canOpen(segment)) {
            return false;
        }
        keep(segment);
        return true;
    }

    /** Makes the segment its value's home, which frees the old one unless that is demanded too. */
    private void keep(Segment segment) {
        Segment old = residence.home(segment.value());
        // A value that rests outside the usable registers must not come to occupy one.
        boolean moves = segment.bank.kind() == Bank.Kind.REGISTERS && !segment.value().outside;
        if (old != null && old != segment && !filled.contains(old) && moves) {
            residence.close(old);
        }
        residence.open(segment);
        if (old != null && !moves) {
            residence.open(old);
        }
        residence.read(segment, segment.to);
        filled.add(segment);
    }

    /** Closes what is in a location if it is needed no more. Tells whether the location is then free. */
    private boolean vacate(Step step, int location) {
        Segment holder = residence.openIn(location);
        if (holder == null) {
            return true;
        }
        Value value = holder.value();
        boolean needed = work.outlives(value)
                || pending.stream().anyMatch(demand -> demand.value() == value)
                || (operandsNeeded && Arrays.asList(step.inputs).contains(value));
        if (needed && residence.home(value) == holder) {
            return false;
        }
        residence.close(holder);
        return true;
    }

    private void write(Step step, Step.Demand demand) {
        Bank file = work.network.bankAt(demand.place());
        int first = Math.max(
                Math.max(residence.ready(demand.value()), residence.lastUse(demand.place())),
                work.table.horizon() - StepPlacer.LOOK_BACK);
        int quiet = Math.max(work.table.horizon(), first);
        for (int time = first; time < quiet + StepPlacer.LOOK_BACK; time++) {
            int mark = work.trail.mark();
            work.router.detours = placer.detours(time, quiet);
            Transport move = work.router.route(demand.value(), file, time, Router.ANY_BUS);
            if (move != null && residence.isFreeAfter(demand.place(), time)) {
                keep(residence.add(demand.value(), demand.place(), time + 1, time + 1, move));
                return;
            }
            work.trail.undo(mark);
        }
        throw new Stuck(step);
    }

    /** Moves a value out of the way: to a free register, or, if there is none, through an adder into its result port. */
    private void displace(Step step, Segment holder) {
        int first = Math.max(holder.from, work.table.horizon() - Router.WINDOW);
        int quiet = Math.max(work.table.horizon(), first);
        int mark = work.trail.mark();
        for (int time = first; time < quiet + StepPlacer.LOOK_BACK; time++) {
            work.router.detours = placer.detours(time, quiet);
            if (keeper.save(holder, time)) {
                residence.close(holder);
                return;
            }
            work.trail.undo(mark);
        }
        Step parking = work.sequence.parking(holder.value());
        for (int time = quiet; time < quiet + StepPlacer.LOOK_BACK; time++) {
            work.router.detours = placer.detours(time, quiet);
            for (MachineOp.Choice choice : parking.operation().choices()) {
                Bank port = work.bank(choice.implementation().outputs()[0]);
                if (work.start(parking, choice, time, null, false)
                        && keeper.receive(parking, choice.implementation(), time)) {
                    Segment parked = residence.at(
                            port.first(), time + choice.implementation().latency());
                    if (parked != null && residence.canOpen(parked)) {
                        residence.open(parked);
                        residence.close(holder);
                        return;
                    }
                }
                work.trail.undo(mark);
            }
        }
        throw new Stuck(step);
    }
}
