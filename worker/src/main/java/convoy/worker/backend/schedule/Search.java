package convoy.worker.backend.schedule;

import convoy.common.ConvoyException;
import convoy.worker.backend.flow.Ordering;
import convoy.worker.backend.flow.RegionFlow;
import convoy.worker.backend.flow.Sequence;
import convoy.worker.backend.flow.Step;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Tries several orders and tactics for a region, and keeps the best schedule. Its budget is a number of tries. */
public final class Search {
    private record Trial(Ordering.Policy policy, Tactics tactics, List<Step> order, Schedule schedule, double cost) {}

    private final RegionFlow flow;
    private final Ordering ordering;
    private final boolean forSize;
    private final SplittableRandom random = new SplittableRandom(1);
    private @Nullable Trial best;

    private Search(RegionFlow flow, boolean forSize) {
        this.flow = flow;
        this.ordering = flow.ordering();
        this.forSize = forSize;
    }

    public static Schedule best(RegionFlow flow, int tries, boolean forSize) {
        return new Search(flow, forSize).run(tries);
    }

    private Schedule run(int tries) {
        int presets = Math.min(tries, Presets.COUNT);
        for (int i = 0; i < presets; i++) {
            attempt(Presets.policy(flow, i), Presets.tactics(i));
        }
        for (int i = presets; i < tries && best != null; i++) {
            vary(best);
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

    private void attempt(Ordering.Policy policy, Tactics tactics) {
        List<Step> order = ordering.order(policy);
        try {
            Sequence sequence = flow.sequence(order, flow.plan.limit);
            if (sequence.spillSlots() <= flow.plan.spillSlots()) {
                Schedule schedule = new RegionScheduler(sequence, tactics).run();
                double cost = schedule.cost(forSize);
                // Accepting an equal schedule lets the search drift across plateaus.
                best = best == null || cost <= best.cost ? new Trial(policy, tactics, order, schedule, cost) : best;
            }
        } catch (Stuck e) {
            // Another order will do; the plain one always does.
        }
    }

    /** Moves a few steps of the best order, or changes how ties are broken. */
    private void vary(Trial from) {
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
        attempt(new Ordering.Policy(keys, 0, Integer.MAX_VALUE, false), tactics);
    }
}
