package convoy.worker.backend.schedule;

import convoy.common.ConvoyException;
import convoy.worker.backend.flow.Ordering;
import convoy.worker.backend.flow.RegionFlow;
import convoy.worker.backend.flow.Sequence;
import convoy.worker.backend.flow.Step;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Tries several orders and tactics for a region, and keeps the best schedule.  */
public final class Search {
    private record Trial(Ordering.Policy policy, Tactics tactics, List<Step> order, Schedule schedule, double cost) {}

    private final RegionFlow flow;
    private final Ordering ordering;
    private final boolean forSize;
    private final SplittableRandom random = new SplittableRandom(1);
    private @Nullable Trial best;

    private int tries;

    public Search(RegionFlow flow) {
        this.flow = flow;
        this.ordering = flow.ordering();
        this.forSize = flow.plan.forSize;
    }

    /** Searches on until the budget is spent or nothing more can be gained, and returns the best so far. */
    public Schedule improve(Budget budget, int effort) {
        int most = 4 * ordering.size() * effort;
        for (; tries == 0 || (tries < most && budget.isLeft() && !isAtBound()); tries++) {
            if (tries < Presets.COUNT) {
                attempt(Presets.policy(flow, tries), Presets.tactics(tries), budget);
            } else if (best != null) {
                vary(best, budget);
            }
        }
        if (best != null) {
            return best.schedule;
        }
        try {
            return new RegionScheduler(flow.baseline(), Tactics.PLAIN).run();
        } catch (Stuck e) {
            throw new ConvoyException("the scheduler found " + e.getMessage() + "; this is a fault in Convoy", e);
        }
    }

    /** Whether the region is no longer than its jump. */
    private boolean isAtBound() {
        Schedule schedule = best == null ? null : best.schedule;
        return schedule != null
                && schedule.leaves().size() == 1
                && schedule.length()
                        <= (schedule.leaves().get(0).step().operation == null
                                ? 1
                                : flow.plan.machine.target.delaySlots() + 1);
    }

    private void attempt(Ordering.Policy policy, Tactics tactics, Budget budget) {
        List<Step> order = ordering.order(policy);
        budget.charge(order);
        try {
            Sequence sequence = flow.sequence(order, flow.plan.limit);
            if (sequence.spillSlots() <= flow.plan.spillSlots()) {
                Schedule schedule = new RegionScheduler(sequence, tactics).run();
                budget.charge(schedule.work);
                double cost = schedule.cost(forSize);
                // Accepting an equal schedule lets the search drift across plateaus.
                best = best == null || cost <= best.cost ? new Trial(policy, tactics, order, schedule, cost) : best;
            }
        } catch (Stuck e) {
            // Another order will do; the plain one always does.
        }
    }

    /** Moves a few steps of the best order, or changes how ties are broken. */
    private void vary(Trial from, Budget budget) {
        List<Step> order = from.order;
        double[] keys = new double[from.policy.keys().length];
        for (int i = 0; i < order.size(); i++) {
            keys[order.get(i).id] = i;
        }
        Tactics tactics = from.tactics;
        int kind = random.nextInt(8);
        if (kind == 0) {
            tactics = new Tactics(1 + random.nextInt(6), random.nextBoolean(), random.nextLong());
        } else if (kind < 4) {
            int start = random.nextInt(order.size());
            int span = 3 + random.nextInt(10);
            order.subList(start, Math.min(order.size(), start + span))
                    .forEach(step -> keys[step.id] += span * (random.nextDouble() - 0.5));
        } else {
            for (int moved = 1 + random.nextInt(1 + order.size() / 24); moved > 0; moved--) {
                ordering.shift(
                        order.get(random.nextInt(order.size())),
                        keys,
                        (random.nextDouble() - 0.6) * Math.min(order.size() + 2, 24));
            }
        }
        attempt(new Ordering.Policy(keys, 0, Integer.MAX_VALUE, false), tactics, budget);
    }
}
