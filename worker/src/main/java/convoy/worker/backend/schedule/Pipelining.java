package convoy.worker.backend.schedule;

import convoy.worker.backend.flow.Ordering;
import convoy.worker.backend.flow.RegionFlow;
import convoy.worker.backend.flow.Sequence;
import convoy.worker.backend.mir.Block;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Looks for the shortest period at which a loop can be pipelined, within a budget. */
public final class Pipelining {
    /** How much a pipelined loop must gain to be worth its longer code. */
    private static final double WORTHWHILE = 0.97;

    private static final int FIRST_TRIES = 2;
    private static final int MAX_VARIANTS = 2000;

    private final RegionFlow flow;
    private final double trips;
    private final SplittableRandom random = new SplittableRandom(1);
    private final Map<Integer, Optional<LoopShape>> shapes = new HashMap<>();
    private @Nullable PipelinedLoop best;
    private double bestCost;
    private final Budget budget;

    private Pipelining(RegionFlow flow, double trips, double toBeat, Budget budget) {
        this.flow = flow;
        this.trips = trips;
        this.bestCost = toBeat;
        this.budget = budget;
    }

    /** Whether the region is a loop of one block, on a machine whose results may stay in their ports. */
    public static boolean applies(RegionFlow flow) {
        return flow.region.blocks.size() == 1
                && !flow.plan.machine.target.machine().writesBackResults()
                && !flow.region.head().counted
                && flow.region.head().successors.contains(flow.region.head());
    }

    /** A pipelined form of a region that beats its plain schedule, or null. */
    public static @Nullable PipelinedLoop improve(Schedule plain, Budget budget) {
        RegionFlow flow = plain.sequence().flow();
        LoopShape shape = LoopShape.of(plain.sequence());
        if (shape == null
                || !budget.isLeft()
                || flow.plan.machine.target.guards().inPort()) {
            return null;
        }
        Block block = flow.region.head();
        double trips = block.trips > 0 ? block.trips : 1 / (1 - block.chanceOf(block));
        int iteration = plain.leaves().get(0).time();
        Pipelining search = new Pipelining(
                flow, trips, WORTHWHILE * (trips * iteration + 1.05 * plain.length() - iteration), budget);
        search.run(LoopBound.of(plain.sequence()).cycles(), iteration);
        return search.best;
    }

    /** Halves the range of periods with the orders that usually work, then tries others on the next shorter period. */
    private void run(int bound, int plainLength) {
        int working = plainLength;
        for (int failing = bound - 1; working - failing > 1 && budget.isLeft(); ) {
            int period = (failing + working + 1) / 2;
            boolean found = false;
            for (int variant = 0; variant < FIRST_TRIES && !found && budget.isLeft(); variant++) {
                found = attempt(period, variant);
            }
            working = found ? period : working;
            failing = found ? failing : period;
        }
        for (int variant = 0; variant < MAX_VARIANTS && budget.isLeft() && working > bound; variant++) {
            int period = Math.max(bound, working - 1 - (variant % 4 == 3 ? 1 : 0));
            working = attempt(period, variant + FIRST_TRIES) ? period : working;
        }
    }

    private boolean attempt(int period, int variant) {
        budget.charge(flow.steps);
        int preset = variant % Presets.COUNT;
        boolean plain = variant < Presets.COUNT;
        LoopShape shape = plain
                ? shapes.computeIfAbsent(preset, unused -> Optional.ofNullable(shape(preset, 0)))
                        .orElse(null)
                : shape(preset, 6 * random.nextDouble());
        Tactics tactics = plain
                ? Presets.tactics(preset)
                : new Tactics(1 + random.nextInt(6), random.nextBoolean(), random.nextLong());
        Kernel kernel = shape == null ? null : Kernel.schedule(shape, period, tactics, variant % 2 == 1, budget);
        if (kernel == null) {
            return false;
        }
        try {
            PipelinedLoop loop = new PipelinedLoop(kernel);
            if (loop.canBeWritten() && loop.cost(trips) < bestCost) {
                best = loop;
                bestCost = loop.cost(trips);
            }
            return true;
        } catch (Stuck e) {
            return false;
        }
    }

    private @Nullable LoopShape shape(int preset, double noise) {
        Ordering.Policy policy = Presets.policy(flow, preset);
        double[] keys = policy.keys();
        Arrays.setAll(keys, id -> keys[id] + noise * random.nextDouble());
        flow.ordering().conditionFirst(keys);
        Sequence sequence = flow.sequence(
                flow.ordering().order(new Ordering.Policy(keys, policy.chaining(), policy.crowded(), true)),
                flow.plan.limit);
        return sequence.spillSlots() <= flow.plan.spillSlots() ? LoopShape.of(sequence) : null;
    }
}
