package convoy.backend.optimize;

import static java.util.Objects.requireNonNull;

import convoy.backend.analysis.Aliases;
import convoy.backend.analysis.Inductions;
import convoy.backend.analysis.Linear;
import convoy.backend.analysis.Loop;
import convoy.backend.mir.Block;
import convoy.backend.mir.Builder;
import convoy.backend.mir.Cloner;
import convoy.backend.mir.Effect;
import convoy.backend.mir.KnownBits;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Unrolls a loop that only reads and can leave early, such as a search or a comparison of arrays. Each of its loads would
 * otherwise wait for the test before it. A new loop in front runs several iterations at once and tests them together; on
 * a hit, the original loop repeats those few, which it may since they had no effect.
 *
 * <p>Requires that every load stays inside one variable for all trips that the count allows, since they now run whether
 * or not an earlier iteration would have left.
 */
public final class UnrollSearches {
    /** A larger group wastes more on the iterations that are repeated than it saves. */
    private static final int MAX_FACTOR = 8;

    /** The loop must be long enough for so many groups, or the hit's group is most of its work. */
    private static final int MIN_GROUPS = 4;

    /** In operations. A longer group spills. */
    private static final int MAX_GROUP_SIZE = 64;

    /** A search is taken to get half way. */
    private static final double SHARE_SEARCHED = 0.5;

    private final MirFunction function;
    private final Loop loop;
    private final Block header;
    private final Block latch;
    private final Builder build;

    private UnrollSearches(MirFunction function, Loop loop, Block latch) {
        this.function = function;
        this.loop = loop;
        this.header = loop.header;
        this.latch = latch;
        this.build = new Builder(function);
    }

    public static void run(MirFunction function, CostModel costModel) {
        List<Runnable> changes = new ArrayList<>();
        for (Loop loop : SimplifyCfg.withPreheaders(function).innerFirst) {
            Block latch = loop.latch();
            if (latch == null
                    || loop.blocks.size() == 1
                    || loop.header.keepsRolled
                    || !isChain(loop)
                    || function.isCold(loop.header)) {
                continue;
            }
            Inductions sums = new Inductions(function, loop);
            long trips = sums.constantTrips();
            List<Node> nodes =
                    loop.blocks.stream().flatMap(block -> block.nodes.stream()).toList();
            int size = Math.max(1, costModel.size(nodes));
            double likelyTrips = function.isProfiled()
                    ? Math.min(
                            (double) trips,
                            loop.header.frequency / requireNonNull(loop.preheader()).frequency / SHARE_SEARCHED)
                    : trips;
            int factor = Integer.highestOneBit(
                    (int) Math.min(Math.min(MAX_FACTOR, MAX_GROUP_SIZE / size), likelyTrips / MIN_GROUPS));
            // Each iteration gains an operation that merges its test, and loses its jumps and its waiting.
            boolean pays = 2 * size / costModel.width < costModel.latency(nodes) + 2 * costModel.branchLatency();
            if (factor > 1
                    && pays
                    && nodes.stream()
                            .allMatch(node -> !costModel.becomesCall(node) && isSafe(node, sums, trips, function))) {
                changes.add(() -> new UnrollSearches(function, loop, latch).unroll(factor, trips / factor));
            }
        }
        changes.forEach(Runnable::run);
        function.tidy();
    }

    /** Whether one path leads around the loop. */
    private static boolean isChain(Loop loop) {
        return loop.blocks.stream()
                .allMatch(block -> block.end.op == Op.BRANCH
                        && loop.contains(block.successors.get(0)) != loop.contains(block.successors.get(1)));
    }

    private static boolean isSafe(Node node, Inductions sums, long trips, MirFunction function) {
        if (!EliminateRedundantLoads.isPlainLoad(node)) {
            return node.op.isArithmetic() && node.effect() == Effect.NONE;
        }
        Linear address = sums.form(node.input(0));
        Linear step = sums.stepOf(address);
        Linear first = step == null ? address : sums.initial(address);
        if (step == null
                || !step.isConstant()
                || first.terms().size() != 1
                || first.terms().get(0).coefficient() != 1) {
            return Aliases.isValid(node, function.word);
        }
        Node object = first.terms().get(0).node();
        long room = Aliases.objectSize(object) - node.access().bytes();
        long stride = step.constant();
        long start = first.constant();
        long unaligned = (start | stride | KnownBits.maximum(object, function.word))
                & (node.access().bytes() - 1);
        return unaligned == 0
                && start >= 0
                && start <= room
                && (stride == 0 || trips - 1 <= (stride > 0 ? room - start : start) / Math.abs(stride));
    }

    private void unroll(int factor, long groups) {
        Block preheader = requireNonNull(loop.preheader());
        Block group = function.splitEdge(preheader, header);
        Block resume = function.splitEdge(group, header);
        group.addSuccessor(group);
        List<Node> first = header.phis.stream()
                .map(phi -> header.incoming(phi, resume))
                .map(initial -> function.newPhi(group, initial, initial))
                .toList();
        build.in(group);
        List<Node> last = first;
        List<Node> values = first;
        List<Node> tests = new ArrayList<>();
        for (int i = 0; i < factor; i++) {
            last = values;
            values = copyIteration(values, tests);
        }
        // Merged as a tree, so that the last test need not pass through all the others.
        while (tests.size() > 1) {
            tests.add(merge(tests.remove(0), tests.remove(0)));
        }
        Node hit = tests.get(0);
        Node counter = function.newPhi(group, build.number(0), build.number(0));
        counter.inputs[1] = build.make(Op.ADD, counter, 1);
        for (int i = 0; i < first.size(); i++) {
            first.get(i).inputs[1] = values.get(i);
        }
        build.end(Op.BRANCH, List.of(), build.make(Op.OR, hit, build.make(Op.EQ, counter.inputs[1], groups)));
        group.probability = Math.min(1, 1 / (groups * SHARE_SEARCHED));
        group.unrolled = factor;

        // Without a hit, the last iteration is repeated, so that the original loop makes the values that outlive it.
        build.in(resume);
        for (int i = 0; i < first.size(); i++) {
            header.phis.get(i).inputs[header.predecessors.indexOf(resume)] =
                    build.select(hit, first.get(i), last.get(i));
        }
        header.remainder = true;
        loop.blocks.forEach(function::hideFromProfiles);
        latch.probability = latch.successors.get(0) == header ? 1 - 1.0 / factor : 1.0 / factor;
    }

    /** Either of two tests. Negations are kept outside, where a branch absorbs them. */
    private Node merge(Node a, Node b) {
        return isNegated(a) && isNegated(b)
                ? build.not(build.make(Op.AND, a.input(0), b.input(0)))
                : build.make(Op.OR, a, b);
    }

    private static boolean isNegated(Node test) {
        return test.op == Op.XOR && test.input(1).is(1);
    }

    /** Appends an iteration and adds the conditions on which it leaves early. Returns the phis' next values. */
    private List<Node> copyIteration(List<Node> values, List<Node> tests) {
        Cloner cloner = new Cloner(function);
        IntStream.range(0, values.size()).forEach(i -> cloner.map(header.phis.get(i), values.get(i)));
        for (Block block : loop.blocks) {
            block.nodes.forEach(node -> cloner.cloneNode(node, build));
            if (block != latch) {
                Node condition = cloner.valueOf(block.end.input(0));
                tests.add(loop.contains(block.successors.get(0)) ? build.not(condition) : condition);
            }
        }
        return header.phis.stream()
                .map(phi -> cloner.valueOf(header.incoming(phi, latch)))
                .toList();
    }
}
