package convoy.backend.analysis;

import convoy.backend.mir.Block;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.Arrays;

/** Guesses which way branches go and how often blocks run. */
public final class Frequencies {
    /** A loop of unknown length is taken to make twelve trips, enough to outweigh the code around it. */
    private static final double LEAVES_LOOP = 1.0 / 12;

    /**
     * Two values are more often different than equal, as Ball and Larus found; the same bias serves for skipping a
     * loop.
     */
    private static final double EQUAL = 0.35;

    /** A path that never returns reports an error. */
    private static final double DEAD_END = 0.002;

    /** Keeps one long loop from taking all of the scheduler's search. */
    private static final double MAX_TRIPS = 4096;

    /** With a profile, trips are real, and the code after a long loop must not look as if it were seldom reached. */
    private static final double MAX_PROFILED_TRIPS = 1 << 26;

    /** More trips than any guess gives, so the source says that the loop is long. */
    private static final double LONG_LOOP = 2 / LEAVES_LOOP;

    /** A long inner loop of a nest is taken to be entered at least so often in a call. */
    private static final double MIN_ENTRIES = 0.5;

    private Frequencies() {}

    public static void estimate(MirFunction function, Loops loops) {
        for (Block block : function.blocks) {
            if (block.end.op == Op.BRANCH && block.probability < 0) {
                block.probability = guess(function, block, loops);
            }
        }
        // Each loop is first measured for one pass through its header, which gives its number of trips.
        double[] trips = new double[function.blocks.size()];
        Arrays.fill(trips, 1);
        for (Loop loop : loops.innerFirst) {
            propagate(loop, trips);
            double back = 0;
            for (Block predecessor : loop.header.predecessors) {
                back += loop.contains(predecessor) ? predecessor.frequency * predecessor.chanceOf(loop.header) : 0;
            }
            trips[loop.header.id] =
                    1 / Math.max(1 - back, 1 / (function.isProfiled() ? MAX_PROFILED_TRIPS : MAX_TRIPS));
        }
        propagate(loops.root, trips);
        if (!function.isProfiled()) {
            loops.innerFirst.forEach(loop -> raiseIfBuried(loop, trips[loop.header.id]));
        }
    }

    /** Guesses multiply, so an inner loop behind a dozen tests would count for nothing, though it may be the hot one. */
    private static void raiseIfBuried(Loop loop, double trips) {
        double entries = loop.header.frequency / trips;
        if (loop.children.isEmpty()
                && loop.depth > 1
                && trips > LONG_LOOP
                && entries > DEAD_END
                && entries < MIN_ENTRIES) {
            loop.blocks.forEach(block -> block.frequency *= MIN_ENTRIES / entries);
        }
    }

    private static void propagate(Loop loop, double[] trips) {
        loop.header.frequency = 1;
        for (Block block : loop.blocks.subList(1, loop.blocks.size())) {
            double sum = 0;
            for (Block predecessor : block.predecessors) {
                sum += predecessor.id < block.id ? predecessor.frequency * predecessor.chanceOf(block) : 0;
            }
            block.frequency = Math.min(Math.max(sum * trips[block.id], 1e-9), 1e15);
        }
    }

    private static double guess(MirFunction function, Block block, Loops loops) {
        Block first = block.successors.get(0);
        Block second = block.successors.get(1);
        Loop loop = loops.of(block);
        if (loop.contains(first) != loop.contains(second)) {
            long trips = loop.latch() == block ? new Inductions(function, loop).constantTrips() : 0;
            double leaves = trips > 0 ? Math.max(1.0 / trips, 1 / MAX_TRIPS) : LEAVES_LOOP;
            return loop.contains(first) ? 1 - leaves : leaves;
        }
        if (isDeadEnd(first) != isDeadEnd(second)) {
            return isDeadEnd(first) ? DEAD_END : 1 - DEAD_END;
        }
        if (entersLoop(first, loop, loops) != entersLoop(second, loop, loops)) {
            return entersLoop(first, loop, loops) ? 1 - EQUAL : EQUAL;
        }
        Node condition = block.end.input(0);
        return condition.op == Op.EQ && condition.input(0).op != Op.AND ? EQUAL : 0.5;
    }

    private static boolean isDeadEnd(Block block) {
        return block.end.op == Op.UNREACHABLE;
    }

    private static boolean entersLoop(Block block, Loop from, Loops loops) {
        return loops.of(block.end.op == Op.JUMP ? block.successors.get(0) : block).depth > from.depth;
    }
}
