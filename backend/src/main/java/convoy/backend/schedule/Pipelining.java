package convoy.backend.schedule;

import convoy.backend.flow.DependenceGraph;
import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Ordering;
import convoy.backend.flow.Sequence;
import convoy.backend.mir.Block;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The search for a loop's shortest initiation interval. It bisects between the lower bound and the plain schedule's
 * length, and then works on the next shorter interval. Where iterative modulo scheduling would evict, it starts afresh
 * with the machine instruction that found no place earlier in the order, since routes cannot be taken back one by one.
 *
 * <p>Requires a superblock for which {@link #applies} holds. Guarantees that a loop which it returns is expected to be
 * faster than the plain schedule with its delay slots filled, prologue and epilogue included.
 */
public final class Pipelining {
    /** How much a pipelined loop must gain to be worth its longer code. */
    private static final double WORTHWHILE = 0.98;

    /** The part of a loop's budget that goes to its plain schedule, before pipelining is tried. */
    private static final double PLAIN_SHARE = 0.3;

    /** The part of the rest after which pipelining must be ahead to go on. If it is not, the plain search does. */
    private static final double TRIAL_SHARE = 0.5;

    /** While bisecting, an interval gets this many orders. */
    private static final int FIRST_TRIES = 2;

    /** Ends the search of a tiny loop, whose tries hardly spend the budget. */
    private static final int MAX_TRIES = 1000;

    /** After so many repairs of one order that get no further, another order is taken. */
    private static final int PATIENCE = 4;

    /** Every so many orders skip an interval, because a shorter one can fit the latencies where the next does not. */
    private static final int ORDERS_PER_LEAP = 4;

    /** By up to how many places a variant disturbs each instruction of an order. */
    private static final double MAX_NOISE = 6;

    /** By up to how many places a repair moves a machine instruction up. */
    private static final double MAX_PROMOTION = 16;

    private record Recipe(Ordering.Policy policy, Tactics tactics, boolean pinsPorts) {}

    /** {@code failed} is the first machine instruction that found no place, after {@code placed} had. */
    private record Attempt(
            Recipe recipe,
            List<MachineInstr> order,
            int placed,
            @Nullable MachineInstr failed) {}

    private final DependenceGraph dependences;
    private final Search plain;
    private final double trips;
    private final int bound;

    /** A pipelined loop seldom needs fewer moves than the plain one, so it seldom gets below this. */
    private final int likelyBound;

    private final SplittableRandom random = new SplittableRandom(1);
    private @Nullable PipelinedLoop best;

    /** The shortest interval so far, and what gave it unless that was the plain schedule. */
    private int working;

    private @Nullable Recipe proven;
    private int orders;
    private int tries;

    private Pipelining(Search plain, LoopShape shape, Schedule schedule) {
        this.plain = plain;
        dependences = shape.sequence.dependences();
        Block block = dependences.superblock.head();
        trips = block.trips > 0 ? block.trips : 1 / (1 - block.chanceOf(block));
        bound = LoopBound.initiationInterval(Iteration.of(shape));
        working = schedule.cyclesTo(0);
        likelyBound = Math.max(bound, (int) Math.ceil(schedule.transportCycles()));
    }

    /** Whether the superblock is a loop of one block, on a machine whose results may stay in their ports. */
    public static boolean applies(DependenceGraph dependences) {
        return dependences.superblock.blocks.size() == 1
                && !dependences.plan.function().inSourceOrder
                && !dependences.plan.machine.target.machine().writesBackResults()
                && !dependences.superblock.head().counted
                && dependences.superblock.head().successors.contains(dependences.superblock.head());
    }

    /** A pipelined form of a loop that beats its plain schedule, or null. What is left of the budget is the latter's. */
    public static @Nullable PipelinedLoop compete(Search plain, Budget budget, int effort) {
        Budget part = budget.split(PLAIN_SHARE);
        Schedule schedule = plain.improve(part, effort);
        budget.merge(part);
        LoopShape shape = LoopShape.of(schedule.sequence());
        if (shape == null || !budget.isLeft() || schedule.work.target.guards().inPort()) {
            return null;
        }
        Pipelining search = new Pipelining(plain, shape, schedule);
        if (search.likelyBound >= WORTHWHILE * search.working) {
            return null;
        }
        part = budget.split(TRIAL_SHARE);
        search.bisect(part);
        search.shorten(part);
        budget.merge(part);
        if (search.beats(schedule)) {
            search.shorten(budget);
        } else {
            schedule = plain.improve(budget, effort);
        }
        return search.beats(schedule) ? search.best : null;
    }

    private boolean beats(Schedule schedule) {
        double cost = (trips - 1) * schedule.cyclesTo(0) + (1 + PipelinedLoop.SIZE_WEIGHT) * schedule.length();
        return best != null && best.cost(trips) < WORTHWHILE * cost;
    }

    /** Halves the range of initiation intervals with the orders that usually work. */
    private void bisect(Budget budget) {
        for (int failing = likelyBound - 1; working - failing > 1 && budget.isLeft(); ) {
            int initiationInterval = (failing + working + 1) / 2;
            for (int i = 0; i < FIRST_TRIES && working > initiationInterval && budget.isLeft(); i++) {
                attempt(initiationInterval, recipe(i), budget);
            }
            failing = working > initiationInterval ? initiationInterval : failing;
        }
    }

    private void shorten(Budget budget) {
        while (tries < MAX_TRIES && budget.isLeft() && working > bound) {
            int initiationInterval = Math.max(bound, working - (++orders % ORDERS_PER_LEAP == 0 ? 2 : 1));
            Attempt furthest =
                    attempt(initiationInterval, proven != null && orders % 2 == 0 ? proven : recipe(orders), budget);
            for (int idle = 0; idle < PATIENCE && furthest.failed != null && budget.isLeft(); ) {
                Attempt next = attempt(initiationInterval, repaired(furthest, furthest.failed), budget);
                idle = next.placed > furthest.placed ? 0 : idle + 1;
                furthest = next.placed >= furthest.placed ? next : furthest;
            }
        }
    }

    /** First the plain schedule's order and the presets, then those disturbed at random. */
    private Recipe recipe(int number) {
        int preset = number % (Presets.COUNT + 1);
        boolean disturbed = number > Presets.COUNT;
        Ordering.Policy policy = preset == 1
                ? new Ordering.Policy(plain.bestKeys(), 0, Integer.MAX_VALUE, true)
                : Presets.policy(dependences, Math.max(0, preset - 1));
        double[] keys = policy.keys();
        double noise = disturbed ? MAX_NOISE * random.nextDouble() : 0;
        Arrays.setAll(keys, id -> keys[id] + noise * random.nextDouble());
        if (!disturbed || random.nextBoolean()) {
            dependences.ordering().conditionFirst(keys);
        }
        return new Recipe(
                new Ordering.Policy(keys, policy.chaining(), policy.crowded(), true),
                disturbed ? Tactics.random(random) : Presets.tactics(Math.max(0, preset - 1)),
                number % 2 == 1);
    }

    private Recipe repaired(Attempt attempt, MachineInstr failed) {
        Recipe recipe = attempt.recipe;
        double[] keys = Search.keysOf(attempt.order, recipe.policy.keys().length);
        // What the spiller has added has no place of its own in the order.
        boolean moves = failed.id < keys.length && random.nextInt(PATIENCE) > 0;
        if (moves) {
            dependences.ordering().shift(failed, keys, -1 - MAX_PROMOTION * random.nextDouble());
        }
        return new Recipe(
                new Ordering.Policy(keys, 0, Integer.MAX_VALUE, false),
                moves ? recipe.tactics : Tactics.random(random),
                recipe.pinsPorts);
    }

    private Attempt attempt(int initiationInterval, Recipe recipe, Budget budget) {
        tries++;
        budget.charge(dependences.instrs);
        List<MachineInstr> order = dependences.ordering().order(recipe.policy);
        Sequence sequence = dependences.sequence(order, dependences.plan.limit);
        LoopShape shape = sequence.spillSlots() <= dependences.plan.spillSlots() ? LoopShape.of(sequence) : null;
        ModuloScheduler kernel = shape == null
                ? null
                : ModuloScheduler.schedule(shape, initiationInterval, recipe.tactics, recipe.pinsPorts, budget);
        if (kernel == null || kernel.failed != null) {
            return kernel == null
                    ? new Attempt(recipe, order, -1, null)
                    : new Attempt(recipe, order, kernel.work.position, kernel.failed);
        }
        try {
            PipelinedLoop loop = new PipelinedLoop(kernel);
            if (loop.canBeWritten() && (best == null || loop.cost(trips) < best.cost(trips))) {
                best = loop;
            }
            working = initiationInterval;
            proven = recipe;
            return new Attempt(recipe, order, Integer.MAX_VALUE, null);
        } catch (Stuck e) {
            return new Attempt(recipe, order, -1, null);
        }
    }
}
