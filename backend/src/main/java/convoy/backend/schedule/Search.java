package convoy.backend.schedule;

import convoy.backend.flow.DependenceGraph;
import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Ordering;
import convoy.backend.flow.Sequence;
import convoy.common.ConvoyException;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * A local search over schedules of one superblock. It tries the preset orders, and then climbs by changing the best
 * order or its tactics at random, because on an exposed datapath no priority function predicts the routes.
 *
 * <p>Requires nothing of the budget: the first try is free. Guarantees a schedule, if need be that of the order which
 * needs fewest registers, and the same one in every run, since the seed is fixed and the budget counts routes.
 */
public final class Search {
    /** Past this many tries for each machine instruction, variations mostly repeat themselves. */
    private static final int TRIES_PER_INSTR = 4;

    /**
     * Of so many variations, one changes the tactics, those up to {@link #SHUFFLES} shuffle a window, and the rest move
     * single instructions.
     */
    private static final int VARIATIONS = 8;

    /** See {@link #VARIATIONS}. Shuffles mend local conflicts, and single moves those that span a latency. */
    private static final int SHUFFLES = 4;

    /** The least window that a shuffle covers; in a smaller one, dependences leave nothing to change. */
    private static final int MIN_WINDOW = 3;

    /** How much longer the window may be. A long shuffle loses more than it finds. */
    private static final int WINDOW_SPREAD = 10;

    /** An instruction is moved within about so many places, and one is moved for each such stretch of the order. */
    private static final int NEIGHBOURHOOD = 24;

    /** The part of the moves that go earlier. Starting a chain sooner gains more often than putting one off. */
    private static final double EARLIER = 0.6;

    private record Trial(
            Ordering.Policy policy, Tactics tactics, List<MachineInstr> order, Schedule schedule, double cost) {}

    private final DependenceGraph dependences;
    private final Ordering ordering;
    private final boolean forSize;
    private final SplittableRandom random = new SplittableRandom(1);
    private @Nullable Trial best;

    private int tries;

    public Search(DependenceGraph dependences) {
        this.dependences = dependences;
        this.ordering = dependences.ordering();
        this.forSize = dependences.plan.forSize;
    }

    /** Searches on until the budget is spent or nothing more can be gained, and returns the best so far. */
    public Schedule improve(Budget budget, int effort) {
        int most = TRIES_PER_INSTR * ordering.size() * effort;
        for (; tries == 0 || (tries < most && budget.isLeft() && !isAtBound()); tries++) {
            if (tries < Presets.COUNT) {
                attempt(Presets.policy(dependences, tries), Presets.tactics(tries), budget);
            } else if (best != null) {
                vary(best, budget);
            }
        }
        if (best != null) {
            return best.schedule;
        }
        try {
            return new SuperblockScheduler(dependences.baseline(), Tactics.PLAIN).run();
        } catch (Stuck e) {
            throw new ConvoyException("the scheduler found " + e.getMessage() + "; this is a fault in Convoy", e);
        }
    }

    /** The order of the best schedule so far, as keys. */
    double[] bestKeys() {
        return best == null ? ordering.depthFirst(true) : keysOf(best.order, best.policy.keys().length);
    }

    static double[] keysOf(List<MachineInstr> order, int ids) {
        double[] keys = new double[ids];
        for (int i = 0; i < order.size(); i++) {
            keys[order.get(i).id] = i;
        }
        return keys;
    }

    /** Whether the superblock is no longer than its jump. */
    private boolean isAtBound() {
        Schedule schedule = best == null ? null : best.schedule;
        return schedule != null
                && schedule.leaves().size() == 1
                && schedule.length()
                        <= (schedule.leaves().get(0).instr().operation == null
                                ? 1
                                : dependences.plan.machine.target.delaySlots() + 1);
    }

    private void attempt(Ordering.Policy policy, Tactics tactics, Budget budget) {
        List<MachineInstr> order = ordering.order(policy);
        budget.charge(order);
        try {
            Sequence sequence = dependences.sequence(order, dependences.plan.limit);
            if (sequence.spillSlots() <= dependences.plan.spillSlots()) {
                Schedule schedule = new SuperblockScheduler(sequence, tactics).run();
                budget.charge(schedule.work);
                double cost = schedule.cost(forSize);
                // Accepting an equal schedule lets the search drift across plateaus.
                best = best == null || cost <= best.cost ? new Trial(policy, tactics, order, schedule, cost) : best;
            }
        } catch (Stuck e) {
            // Another order will do; the plain one always does.
        }
    }

    /** Moves a few machine instructions of the best order, or changes how ties are broken. */
    private void vary(Trial from, Budget budget) {
        List<MachineInstr> order = from.order;
        double[] keys = keysOf(order, from.policy.keys().length);
        Tactics tactics = from.tactics;
        int kind = random.nextInt(VARIATIONS);
        if (kind == 0) {
            tactics = Tactics.random(random);
        } else if (kind < SHUFFLES) {
            int start = random.nextInt(order.size());
            int span = MIN_WINDOW + random.nextInt(WINDOW_SPREAD);
            order.subList(start, Math.min(order.size(), start + span))
                    .forEach(instr -> keys[instr.id] += span * (random.nextDouble() - 0.5));
        } else {
            for (int moved = 1 + random.nextInt(1 + order.size() / NEIGHBOURHOOD); moved > 0; moved--) {
                ordering.shift(
                        order.get(random.nextInt(order.size())),
                        keys,
                        (random.nextDouble() - EARLIER) * Math.min(order.size() + 2, NEIGHBOURHOOD));
            }
        }
        attempt(new Ordering.Policy(keys, 0, Integer.MAX_VALUE, false), tactics, budget);
    }
}
