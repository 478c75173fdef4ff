package convoy.backend.optimize;

import static java.util.Objects.requireNonNull;

import convoy.backend.analysis.Aliases;
import convoy.backend.analysis.Inductions;
import convoy.backend.analysis.Linear;
import convoy.backend.analysis.Loop;
import convoy.backend.mir.Block;
import convoy.backend.mir.Builder;
import convoy.backend.mir.Cloner;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Loop versioning and run-time unrolling. A loop of one block whose trips can be counted on entry gets a fast version in
 * front of it, which is unrolled and assumes that its pointers do not overlap. The original runs the trips that are left
 * over, or all of them if the pointers do overlap.
 */
public final class LoopVersioning {
    /** A larger factor leaves too many trips to the slow loop. */
    private static final int MAX_FACTOR = 8;

    /** One pass of the fast loop. With fewer trips, the tests around it would cost more than it saves. */
    private static final int MIN_TRIPS = MAX_FACTOR;

    /** If a profile shows fewer, most runs of a loop would only pay for the test. */
    private static final int MIN_AVERAGE_TRIPS = 5;

    /** A loop through a shorter array seldom walks far enough, since many cover only a part of theirs. */
    private static final int MIN_ARRAY_LENGTH = 32;

    /** A loop that is guessed to run less often in each call is not worth its copies. */
    private static final double MIN_FREQUENCY = 3;

    /** In operations. A longer body fills the machine without the help of other iterations. */
    private static final int MAX_SIZE = 120;

    /** In operations a cycle. Such a machine has few idle cycles for other iterations to fill. */
    private static final double NARROW = 1.5;

    /** There, a longer body gains less from its accesses being apart than the test costs if the trips are few. */
    private static final int MAX_SIZE_IF_NARROW = 24;

    /** A loop that reaches its fast version is taken to be a long one, with so many trips. */
    private static final double FAST_TRIPS = 64;

    private static final double CHANCE_OF_FAST = 0.8;

    /** The count and the test, which only the last copy of the body keeps. */
    private static final int LOOP_OVERHEAD = 2;

    /** After its first trip, the loop makes one more for each {@code unit} of {@code distance}. */
    private record Count(Linear distance, long unit) {}

    private final MirFunction function;
    private final Block body;
    private final Block preheader;
    private final Builder build;

    private LoopVersioning(MirFunction function, Loop loop) {
        this.function = function;
        this.body = loop.header;
        this.preheader = requireNonNull(loop.preheader());
        this.build = new Builder(function);
    }

    /** {@code threshold} is the user's limit on an unrolled loop's size, or negative. */
    public static void run(MirFunction function, CostModel costModel, int threshold) {
        int limit = threshold >= 0 ? threshold : LoopUnrolling.usualLimit(costModel);
        Map<Block, Integer> factors = new HashMap<>();
        for (Loop loop : SimplifyCfg.withPreheaders(function).innerFirst) {
            Block body = loop.header;
            int size = Math.max(1, costModel.size(body.nodes) - LOOP_OVERHEAD);
            if (limit == 0
                    || loop.blocks.size() > 1
                    || body.frequency < MIN_FREQUENCY
                    || function.isCold(body)
                    || (function.isProfiled() && 1 - body.chanceOf(body) > 1.0 / MIN_AVERAGE_TRIPS)
                    || size > MAX_SIZE
                    || body.nodes.stream().anyMatch(costModel::becomesCall)) {
                continue;
            }
            body.forEachNode(Node::resolveInputs);
            Inductions sums = new Inductions(function, loop);
            Count count = count(sums);
            if (count == null || isShort(loop, count, sums)) {
                continue;
            }
            int factor = count.distance.isConstant() || body.keepsRolled
                    ? 1
                    : Math.max(1, Integer.highestOneBit(Math.min(limit / size, MAX_FACTOR)));
            OverlapCheck overlap = new OverlapCheck(function, body, sums, factors.size());
            boolean isBusy = costModel.width < NARROW && size > MAX_SIZE_IF_NARROW && !count.distance.isConstant();
            if (factor > 1 || (overlap.isUseful() && !isBusy)) {
                factors.put(new LoopVersioning(function, loop).version(count, factor, overlap, sums), factor);
            }
        }
        if (factors.isEmpty()) {
            return;
        }
        function.tidy();
        for (Loop loop : SimplifyCfg.withPreheaders(function).innerFirst) {
            int factor = factors.getOrDefault(loop.header, 1);
            if (factor > 1) {
                LoopUnrolling.repeat(function, loop, factor);
            }
        }
        function.tidy();
    }

    /** Whether the loop cannot have enough trips: by its count, or because it walks through a small array. */
    private static boolean isShort(Loop loop, Count count, Inductions sums) {
        if (count.distance.isConstant()) {
            return count.distance.constant() < MIN_TRIPS * count.unit;
        }
        for (Node node : loop.header.nodes) {
            Linear step = node.access == null || node.guarded ? null : sums.stepOf(sums.form(node.input(0)));
            if (step != null && step.isConstant() && step.constant() != 0) {
                long size = sums.initial(sums.form(node.input(0))).terms().stream()
                        .mapToLong(term -> Aliases.objectSize(term.node()))
                        .sum();
                if (size > 0 && size / Math.abs(step.constant()) < MIN_ARRAY_LENGTH) {
                    return true;
                }
            }
        }
        return false;
    }

    private static @Nullable Count count(Inductions sums) {
        long trips = sums.constantTrips();
        if (trips > 0) {
            return new Count(Linear.of(trips - 1), 1);
        }
        Inductions.Exit exit = sums.latchExit();
        long step = exit == null || !exit.step().isConstant() ? 0 : exit.step().constant();
        return exit == null || step != (short) step || Long.bitCount(Math.abs(step)) != 1
                ? null
                : new Count(sums.distanceTo(exit), Math.abs(step));
    }

    /** Returns the fast loop's body, which still has to be repeated {@code factor} times. */
    private Block version(Count count, int factor, OverlapCheck overlap, Inductions sums) {
        Cloner cloner = new Cloner(function);
        cloner.cloneBlocks(List.of(body));
        Block fast = cloner.blockOf(body);
        body.remainder = true;
        Block exit = body.successors.get(body.successors.get(0) == body ? 1 : 0);
        Block resume = function.splitEdge(preheader, body);
        Map<Node, Node> initial = new HashMap<>();
        Map<Node, Long> steps = new HashMap<>();
        for (Node phi : body.phis) {
            Linear step = sums.isCounter(phi) ? sums.stepOf(Linear.of(phi)) : null;
            if (step != null && step.isConstant() && Long.bitCount(Math.abs(step.constant())) == 1) {
                steps.put(phi, step.constant());
            }
        }
        body.phis.forEach(phi -> initial.put(cloner.valueOf(phi), body.incoming(phi, resume)));

        // A short loop pays for one comparison only.
        Node distance = count.distance.build(build.in(preheader));
        Block check = unless(build.make(Op.GTU, build.number(MIN_TRIPS * count.unit - count.unit), distance));
        Node total = build.in(check).make(Op.ADD, distance, count.unit);
        Node span = build.make(Op.AND, total, -factor * count.unit);
        Node repeats = build.make(Op.SHRU, distance, Long.numberOfTrailingZeros(count.unit));
        function.terminate(check, Op.JUMP, List.of(resume));
        Block enter = unless(overlap.build(build, repeats));
        function.terminate(enter, Op.JUMP, List.of());
        enter.successors.add(fast);
        fast.addPredecessor(enter, phi -> requireNonNull(initial.get(phi)));

        countTo(fast, span, count.unit);
        Block after = function.splitEdge(fast, exit);
        if (factor > 1) {
            after.addSuccessor(resume);
            build.in(after).end(Op.BRANCH, List.of(), build.make(Op.EQ, span, total));
            after.probability = 0.5;
            for (Node phi : body.phis) {
                // A counter is worked out, so that the fast loop need not step it for the slow one's sake.
                Node first = body.incoming(phi, resume);
                Long step = steps.get(phi);
                Node reached = step == null
                        ? cloner.valueOf(body.incoming(phi, body))
                        : advance(first, step, span, count.unit);
                phi.inputs[body.predecessors.indexOf(resume)] = function.newPhi(resume, first, first, reached);
            }
            body.probability = body.successors.get(0) == body ? 1 - 1.0 / factor : 1.0 / factor;
        }
        overlap.assumeFalse(cloner);
        cloner.repairSsa();
        return fast;
    }

    /** A counter's value after a span. Its step and the span's unit are powers of two, but for the step's sign. */
    private Node advance(Node first, long step, Node span, long unit) {
        long size = Math.abs(step);
        Node distance = size >= unit
                ? build.make(Op.SHL, span, Long.numberOfTrailingZeros(size / unit))
                : build.make(Op.SHRU, span, Long.numberOfTrailingZeros(unit / size));
        return build.make(step > 0 ? Op.ADD : Op.SUB, first, distance);
    }

    /** Turns the current block's jump to the slow loop into a branch, and returns the block for when it is not taken. */
    private Block unless(Node condition) {
        Block next = function.newBlock();
        build.block().addSuccessor(next);
        build.end(Op.BRANCH, List.of(), condition);
        build.block().probability = 1 - CHANCE_OF_FAST;
        return next;
    }

    /** Has a loop of one block end once a new counter reaches the span. */
    private void countTo(Block fast, Node span, long unit) {
        Node counter = function.newPhi(fast, build.number(0), build.number(0));
        Node next = build.in(fast).make(Op.ADD, counter, unit);
        counter.inputs[fast.predecessors.indexOf(fast)] = next;
        fast.end.inputs[0] = build.make(Op.EQ, next, span);
        if (fast.successors.get(0) == fast) {
            fast.swapSuccessors();
        }
        fast.probability =
                Math.min(fast.chanceOf(fast.successors.get(0)), 1 / (function.isProfiled() ? MIN_TRIPS : FAST_TRIPS));
    }
}
