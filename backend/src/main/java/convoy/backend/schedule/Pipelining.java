package convoy.backend.schedule;

import convoy.backend.flow.DependenceGraph;
import convoy.backend.flow.Ordering;
import convoy.backend.flow.Sequence;
import convoy.backend.mir.Block;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The search for a loop's shortest initiation interval. It bisects between the lower bound and the plain schedule's
 * length, and spends the rest of the budget on other orders for the next shorter interval.
 *
 * <p>Requires the plain schedule of a superblock for which {@link #applies} holds. Guarantees that a loop which it
 * returns is expected to be faster than that schedule, prologue and epilogue included.
 */
public final class Pipelining {
    /** How much a pipelined loop must gain to be worth its longer code. */
    private static final double WORTHWHILE = 0.97;

    /**
     * While bisecting, an interval gets this many orders: the first preset without pinned ports, and the second with
     * them.
     */
    private static final int FIRST_TRIES = 2;

    /** Ends the search of a tiny loop, whose tries hardly spend the budget. */
    private static final int MAX_VARIANTS = 2000;

    /**
     * Every so many tries skip an interval, because a shorter one can fit the units' latencies where the next does not.
     */
    private static final int TRIES_PER_LEAP = 4;

    /** By up to how many places a variant disturbs each instruction of a preset order. */
    private static final double MAX_NOISE = 6;

    private final DependenceGraph dependences;
    private final double trips;
    private final SplittableRandom random = new SplittableRandom(1);
    private final Map<Integer, Optional<LoopShape>> shapes = new HashMap<>();
    private @Nullable PipelinedLoop best;
    private double bestCost;
    private final Budget budget;

    private Pipelining(DependenceGraph dependences, double trips, double toBeat, Budget budget) {
        this.dependences = dependences;
        this.trips = trips;
        this.bestCost = toBeat;
        this.budget = budget;
    }

    /** Whether the superblock is a loop of one block, on a machine whose results may stay in their ports. */
    public static boolean applies(DependenceGraph dependences) {
        return dependences.superblock.blocks.size() == 1
                && !dependences.plan.machine.target.machine().writesBackResults()
                && !dependences.superblock.head().counted
                && dependences.superblock.head().successors.contains(dependences.superblock.head());
    }

    /** A pipelined form of a superblock that beats its plain schedule, or null. */
    public static @Nullable PipelinedLoop improve(Schedule plain, Budget budget) {
        DependenceGraph dependences = plain.sequence().dependences();
        LoopShape shape = LoopShape.of(plain.sequence());
        if (shape == null
                || !budget.isLeft()
                || dependences.plan.machine.target.guards().inPort()) {
            return null;
        }
        Block block = dependences.superblock.head();
        double trips = block.trips > 0 ? block.trips : 1 / (1 - block.chanceOf(block));
        int iteration = plain.leaves().get(0).time();
        Pipelining search = new Pipelining(
                dependences,
                trips,
                WORTHWHILE * (trips * iteration + (1 + PipelinedLoop.SIZE_WEIGHT) * plain.length() - iteration),
                budget);
        search.run(LoopBound.initiationInterval(Iteration.of(shape)), iteration);
        return search.best;
    }

    /**
     * Halves the range of initiation intervals with the orders that usually work, then tries others on the next shorter
     * initiation interval.
     */
    private void run(int bound, int plainLength) {
        int working = plainLength;
        for (int failing = bound - 1; working - failing > 1 && budget.isLeft(); ) {
            int initiationInterval = (failing + working + 1) / 2;
            boolean found = false;
            for (int variant = 0; variant < FIRST_TRIES && !found && budget.isLeft(); variant++) {
                found = attempt(initiationInterval, variant);
            }
            working = found ? initiationInterval : working;
            failing = found ? failing : initiationInterval;
        }
        for (int variant = 0; variant < MAX_VARIANTS && budget.isLeft() && working > bound; variant++) {
            int initiationInterval =
                    Math.max(bound, working - 1 - (variant % TRIES_PER_LEAP == TRIES_PER_LEAP - 1 ? 1 : 0));
            working = attempt(initiationInterval, variant + FIRST_TRIES) ? initiationInterval : working;
        }
    }

    private boolean attempt(int initiationInterval, int variant) {
        budget.charge(dependences.instrs);
        int preset = variant % Presets.COUNT;
        boolean plain = variant < Presets.COUNT;
        LoopShape shape = plain
                ? shapes.computeIfAbsent(preset, unused -> Optional.ofNullable(shape(preset, 0)))
                        .orElse(null)
                : shape(preset, MAX_NOISE * random.nextDouble());
        Tactics tactics = plain ? Presets.tactics(preset) : Tactics.random(random);
        ModuloScheduler kernel = shape == null
                ? null
                : ModuloScheduler.schedule(shape, initiationInterval, tactics, variant % 2 == 1, budget);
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
        Ordering.Policy policy = Presets.policy(dependences, preset);
        double[] keys = policy.keys();
        Arrays.setAll(keys, id -> keys[id] + noise * random.nextDouble());
        dependences.ordering().conditionFirst(keys);
        Sequence sequence = dependences.sequence(
                dependences.ordering().order(new Ordering.Policy(keys, policy.chaining(), policy.crowded(), true)),
                dependences.plan.limit);
        return sequence.spillSlots() <= dependences.plan.spillSlots() ? LoopShape.of(sequence) : null;
    }
}
