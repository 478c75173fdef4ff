package convoy.backend.optimize;

import static java.util.Objects.requireNonNull;

import convoy.backend.analysis.Aliases;
import convoy.backend.analysis.Loop;
import convoy.backend.mir.Block;
import convoy.backend.mir.Builder;
import convoy.backend.mir.Effect;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.List;
import java.util.stream.Stream;

/**
 * Gives a loop with two exits a single one, behind which a second branch tells them apart. An iteration then waits for one
 * jump instead of two, and the loop is one block, which can be pipelined. This suits a search whose loads cannot run early.
 *
 * <p>Requires that the code between the exits has no effect, since it now also runs in the iteration that takes the first.
 */
public final class MergeExits {
    /** The second branch costs about one jump when the loop ends, which a few iterations must win back. */
    private static final double MIN_TRIPS = 4;

    private MergeExits() {}

    public static void run(MirFunction function, CostModel costModel) {
        List<Loop> loops = SimplifyCfg.withPreheaders(function).innerFirst.stream()
                .filter(loop -> applies(loop, function, costModel) && pays(loop, costModel))
                .toList();
        loops.forEach(loop -> merge(loop, function));
        function.tidy();
    }

    private static boolean applies(Loop loop, MirFunction function, CostModel costModel) {
        Block latch = loop.latch();
        return latch != null
                && loop.blocks.size() == 2
                && !loop.hasCall()
                && !function.isCold(loop.header)
                && loop.blocks.stream().allMatch(block -> block.end.op == Op.BRANCH && exitOf(block, loop) >= 0)
                && latch.phis.isEmpty()
                && loop.header.nodes.stream().noneMatch(costModel::becomesCall)
                && latch.nodes.stream().allMatch(node -> !costModel.becomesCall(node) && isHarmless(node, function));
    }

    private static boolean isHarmless(Node node, MirFunction function) {
        return EliminateRedundantLoads.isPlainLoad(node)
                ? Aliases.isValid(node, function.word)
                : node.op.isArithmetic() && node.effect() == Effect.NONE;
    }

    /** A machine that has work for both jumps' delay slots would only gain an operation. */
    private static boolean pays(Loop loop, CostModel costModel) {
        List<Node> nodes = Stream.concat(loop.header.nodes.stream(), requireNonNull(loop.latch()).nodes.stream())
                .toList();
        return !loop.header.remainder
                && loop.header.frequency >= MIN_TRIPS * requireNonNull(loop.preheader()).frequency
                && costModel.branchLatency() > 2 * costModel.logicLatency()
                && (costModel.size(nodes) + 2) / costModel.width
                        < costModel.latency(loop.header.nodes) + costModel.branchLatency();
    }

    /** Which of a block's two successors leaves the loop, or -1. */
    private static int exitOf(Block block, Loop loop) {
        return !loop.contains(block.successors.get(0)) ? 0 : !loop.contains(block.successors.get(1)) ? 1 : -1;
    }

    private static void merge(Loop loop, MirFunction function) {
        Block header = loop.header;
        Block latch = requireNonNull(loop.latch());
        Node first = header.end.input(0).resolved();
        Node second = latch.end.input(0).resolved();
        boolean firstLeaves = exitOf(header, loop) == 0;
        boolean secondLeaves = exitOf(latch, loop) == 0;
        double stays = header.chanceOf(latch) * latch.chanceOf(header);
        double early = (1 - header.chanceOf(latch)) / Math.max(Double.MIN_NORMAL, 1 - stays);
        loop.blocks.forEach(function::hideFromProfiles);

        Block earlyExit = function.splitEdge(header, header.successors.get(firstLeaves ? 0 : 1));
        Block dispatch = function.splitEdge(latch, latch.successors.get(secondLeaves ? 0 : 1));
        Block lateExit = function.splitEdge(dispatch, dispatch.successors.get(0));
        for (Block exit : List.of(earlyExit, lateExit)) {
            exit.predecessors.clear();
        }
        Builder build = new Builder(function);
        dispatch.successors.clear();
        build.in(dispatch).setLine(header.end.line);
        build.end(Op.BRANCH, firstLeaves ? List.of(earlyExit, lateExit) : List.of(lateExit, earlyExit), first);
        dispatch.probability = firstLeaves ? early : 1 - early;
        dispatch.frequency = header.frequency * (1 - stays);
        earlyExit.frequency = dispatch.frequency * early;
        lateExit.frequency = dispatch.frequency * (1 - early);

        build.in(header).setLine(latch.end.line);
        latch.nodes.forEach(build::append);
        // Conditions are 0 or 1, so "one and not the other" is a comparison.
        Node merged = firstLeaves == secondLeaves
                ? build.make(firstLeaves ? Op.OR : Op.AND, first, second)
                : firstLeaves ? build.make(Op.GTU, second, first) : build.make(Op.GTU, first, second);
        header.takeEndOf(latch);
        latch.predecessors.clear();
        header.end.sourceEdges = null;
        if (secondLeaves && !firstLeaves) {
            header.swapSuccessors();
        }
        header.end.inputs[0] = merged;
        header.probability = header.successors.get(0) == header ? stays : 1 - stays;
    }
}
