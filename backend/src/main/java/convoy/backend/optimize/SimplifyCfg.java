package convoy.backend.optimize;

import static java.util.Objects.requireNonNull;

import convoy.backend.analysis.Loop;
import convoy.backend.analysis.Loops;
import convoy.backend.mir.Block;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Simplifies the control-flow graph, and gives loops the shape that other passes expect. */
public final class SimplifyCfg {
    private SimplifyCfg() {}

    /** Folds decided branches, joins straight runs of blocks and skips empty ones. */
    public static void simplify(MirFunction function) {
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Block block : function.blocks) {
                changed |= simplifyBranch(function, block);
            }
            if (changed) {
                function.tidy();
            }
            boolean joined = false;
            for (Block block : function.blocks) {
                while (absorbSuccessor(block)) {
                    joined = true;
                }
            }
            for (Block block : function.blocks) {
                joined |= skipIfEmpty(function, block);
            }
            if (joined) {
                function.tidy();
            }
            changed |= joined;
        }
    }

    private static boolean simplifyBranch(MirFunction function, Block block) {
        if (block.end.op != Op.BRANCH) {
            return false;
        }
        Node condition = block.end.input(0);
        if (condition.isNumber()) {
            block.successors.remove(condition.is(0) ? 0 : 1).removePredecessor(block);
            function.terminate(block, Op.JUMP, List.of());
            return true;
        }
        if (condition.op == Op.XOR && condition.input(1).is(1)) {
            block.end.inputs[0] = condition.input(0);
            block.swapSuccessors();
            return true;
        }
        return false;
    }

    /** Appends a block's only successor to it, if nothing else leads there. */
    static boolean absorbSuccessor(Block block) {
        if (block.end.op != Op.JUMP || block.successors.isEmpty()) {
            return false;
        }
        Block next = block.successors.get(0);
        if (next == block || next.predecessors.size() != 1) {
            return false;
        }
        next.phis.forEach(phi -> phi.replaceWith(phi.input(0)));
        next.nodes.forEach(node -> node.block = block);
        block.nodes.addAll(next.nodes);
        block.takeEndOf(next);
        next.predecessors.clear();
        return true;
    }

    private static boolean skipIfEmpty(MirFunction function, Block block) {
        if (block.end.op != Op.JUMP
                || block.successors.isEmpty()
                || !block.nodes.isEmpty()
                || !block.phis.isEmpty()
                || block.label != null) {
            return false;
        }
        Block target = block.successors.get(0);
        boolean changed = false;
        for (Block predecessor : List.copyOf(block.predecessors)) {
            if (target == block) {
                break;
            } else if (!predecessor.successors.contains(target)) {
                predecessor.successors.set(predecessor.successors.indexOf(block), target);
                target.addPredecessor(predecessor, phi -> target.incoming(phi, block));
            } else if (target.phis.stream()
                    .allMatch(phi -> target.incoming(phi, block) == target.incoming(phi, predecessor))) {
                predecessor.successors.remove(block);
                function.terminate(predecessor, Op.JUMP, List.of());
            } else {
                continue;
            }
            block.predecessors.remove(predecessor);
            changed = true;
        }
        return changed;
    }

    /** Gives every loop one way in that leads nowhere else, and returns the loops. */
    public static Loops withPreheaders(MirFunction function) {
        Loops loops = new Loops(function);
        Map<Block, List<Block>> entries = new LinkedHashMap<>();
        for (Loop loop : loops.innerFirst) {
            Block preheader = loop.preheader();
            if (preheader == null || preheader.end.op != Op.JUMP) {
                entries.put(
                        loop.header,
                        loop.header.predecessors.stream()
                                .filter(block -> !loop.contains(block))
                                .toList());
            }
        }
        if (entries.isEmpty()) {
            return loops;
        }
        entries.forEach((header, outside) -> gather(function, outside, header));
        function.tidy();
        return new Loops(function);
    }

    /** Sends some of a block's predecessors through one new block. */
    static Block gather(MirFunction function, List<Block> sources, Block target) {
        Block funnel = function.newBlock();
        funnel.frequency = sources.stream()
                .mapToDouble(source -> source.frequency * source.chanceOf(target))
                .sum();
        Map<Node, Node> merged = new HashMap<>();
        for (Node phi : target.phis) {
            merged.put(
                    phi,
                    function.newPhi(
                            funnel,
                            sources.stream()
                                    .map(source -> target.incoming(phi, source))
                                    .toArray(Node[]::new)));
        }
        for (Block source : sources) {
            source.successors.set(source.successors.indexOf(target), funnel);
            funnel.predecessors.add(source);
            target.removePredecessor(source);
        }
        function.terminate(funnel, Op.JUMP, List.of());
        funnel.successors.add(target);
        target.addPredecessor(funnel, phi -> requireNonNull(merged.get(phi)));
        return funnel;
    }
}
