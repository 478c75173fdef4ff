package convoy.backend.allocate;

import convoy.backend.analysis.Dominators;
import convoy.backend.analysis.Loops;
import convoy.backend.mir.Block;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Superblock formation. Blocks are cut after calls, and each superblock grows along the likeliest successor for as long
 * as that has no other predecessor and lies in the same loop. Nothing is duplicated, so a join always starts a new one.
 *
 * <p>Requires a tidy function with branch probabilities.
 *
 * <p>Guarantees that every block is in one superblock, that a superblock is entered only at its head and has a call
 * only at its end, and that a branch which leaves for a join has a block on that edge for the copies, unless it repeats
 * a loop.
 */
public final class Superblocks {
    /** Scheduling time grows faster than a superblock does. */
    private static final int MAX_NODES = 600;

    /** A branch that goes one way more often than this is taken to prefer it. */
    private static final double LIKELY = 0.6;

    /** A superblock follows even a somewhat unlikely edge, since a side exit costs less than a boundary. */
    private static final double WORTH_FOLLOWING = 1 - LIKELY - 0.1;

    public final MirFunction function;
    public final Loops loops;
    public final List<Superblock> all = new ArrayList<>();
    private final Superblock[] byBlock;

    public Superblocks(MirFunction function) {
        this.function = function;
        gatherResults(function);
        splitBlocks(function);
        splitSideEdges(function);
        loops = new Loops(function);
        byBlock = new Superblock[function.blocks.size()];
        for (Block block : function.blocks) {
            if (byBlock[block.id] == null) {
                grow(block);
            }
        }
        Liveness.find(this);
    }

    public Superblock of(Block block) {
        return byBlock[block.id];
    }

    /** Puts each output right behind the node that gives it, wherever other passes have moved it. */
    private static void gatherResults(MirFunction function) {
        Map<Node, List<Node>> results = new HashMap<>();
        for (Block block : function.blocks) {
            block.nodes.removeIf(node -> node.op == Op.RESULT
                    && results.computeIfAbsent(node.input(0), unused -> new ArrayList<>())
                            .add(node));
        }
        for (Block block : function.blocks) {
            block.nodes = block.nodes.stream()
                    .flatMap(node -> Stream.concat(Stream.of(node), results.getOrDefault(node, List.of()).stream()))
                    .collect(Collectors.toCollection(ArrayList::new));
            block.nodes.forEach(node -> node.block = block);
        }
    }

    /** Ends a block after each call, and wherever it is too long. */
    private static void splitBlocks(MirFunction function) {
        for (Block block : List.copyOf(function.blocks)) {
            // What the caller passed is in its registers only until the first superblock ends.
            int lastIncoming = block.nodes.size() - 1;
            while (lastIncoming > 0 && !isIncoming(block.nodes.get(lastIncoming))) {
                lastIncoming--;
            }
            for (int i = block.nodes.size() - 1, length = 0; i >= 0; i--, length++) {
                boolean beforeResult = i + 1 < block.nodes.size() && block.nodes.get(i + 1).op == Op.RESULT;
                if (block.nodes.get(i).op == Op.CALL || (length >= MAX_NODES && !beforeResult && i >= lastIncoming)) {
                    function.splitBlock(block, i + 1);
                    length = 0;
                }
            }
        }
        function.tidy();
    }

    private static boolean isIncoming(Node node) {
        return node.op == Op.PARAMETER || node.op == Op.RETURN_ADDRESS || node.op == Op.ENTRY_STACK;
    }

    /** Gives the less likely edges into a join a block for their copies, so that the likelier path does not pay. */
    private static void splitSideEdges(MirFunction function) {
        Dominators dominators = new Dominators(function);
        List<List<Block>> edges = new ArrayList<>();
        for (Block block : function.blocks) {
            for (Block successor : block.successors) {
                boolean repeats = dominators.dominates(successor, block) && block.chanceOf(successor) >= 1 - LIKELY;
                if (block.end.op == Op.BRANCH && successor.predecessors.size() > 1 && !repeats) {
                    edges.add(List.of(block, successor));
                }
            }
        }
        edges.forEach(edge -> function.splitEdge(edge.get(0), edge.get(1)));
        function.tidy();
    }

    private void grow(Block head) {
        // A block that leaves a loop starts out with the loop's registers, so the change of places happens outside it.
        Block previous = head.predecessors.size() == 1 ? head.predecessors.get(0) : null;
        Superblock superblock = new Superblock(
                all.size(), previous != null && previous.end.op != Op.JUMP ? of(previous).scope : loops.of(head));
        if (previous != null && previous.end.op == Op.BRANCH && loops.of(previous) == loops.of(head)) {
            superblock.scope = loops.of(head);
        }
        all.add(superblock);
        int size = 0;
        for (Block block = head; block != null; block = next(block, size)) {
            superblock.blocks.add(block);
            byBlock[block.id] = superblock;
            size += block.nodes.size() + 1;
        }
    }

    private @Nullable Block next(Block block, int size) {
        if (Superblock.callEnding(block) != null || block.end.op == Op.JUMP_TO) {
            return null;
        }
        Block best = null;
        for (Block successor : block.successors) {
            boolean fits = successor.predecessors.size() == 1
                    && !(block.end.op == Op.BRANCH && isEdgeBlock(successor))
                    && block.chanceOf(successor) > WORTH_FOLLOWING
                    && loops.of(successor) == loops.of(block)
                    && size + successor.nodes.size() <= MAX_NODES;
            best = fits && (best == null || block.chanceOf(successor) > block.chanceOf(best)) ? successor : best;
        }
        return best;
    }

    static boolean isEdgeBlock(Block block) {
        return block.nodes.isEmpty() && block.phis.isEmpty() && block.end.op == Op.JUMP && block.label == null;
    }

    /** The value that an edge supplies for one that is live into its target. */
    public static Node supplied(Node value, Block from, Block to) {
        return value.op == Op.PHI && value.block == to ? to.incoming(value, from) : value;
    }

    /** Visits the edges that leave a superblock, in order. */
    public void forEachExit(Superblock superblock, BiConsumer<Block, Block> edge) {
        for (Block block : superblock.blocks) {
            for (Block successor : block.successors) {
                if (of(successor).head() == successor) {
                    edge.accept(block, successor);
                }
            }
        }
    }

    /** Removes a superblock that only jumps, which the allocator found nothing to do in. */
    void bypass(Superblock superblock) {
        Block block = superblock.head();
        Block from = block.predecessors.get(0);
        Block to = block.successors.get(0);
        from.successors.set(from.successors.indexOf(block), to);
        to.predecessors.set(to.predecessors.indexOf(block), from);
        block.predecessors.clear();
    }

    /** The superblocks that are still reachable. */
    public List<Superblock> inUse() {
        return all.stream()
                .filter(superblock ->
                        superblock.id == 0 || !superblock.head().predecessors.isEmpty())
                .toList();
    }
}
