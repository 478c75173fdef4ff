package convoy.backend.optimize;

import static java.util.Objects.requireNonNull;

import convoy.backend.analysis.Loop;
import convoy.backend.analysis.Loops;
import convoy.backend.mir.Block;
import convoy.backend.mir.Effect;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** LICM: moves computations that do not change in a loop, and cannot fail, in front of it. */
public final class LoopInvariantCodeMotion {
    /** A node in a block that runs in fewer iterations than this is not worth a register throughout the loop. */
    private static final double MIN_SHARE = 0.2;

    private LoopInvariantCodeMotion() {}

    public static void hoist(MirFunction function) {
        Loops loops = SimplifyCfg.withPreheaders(function);
        for (Loop loop : loops.innerFirst) {
            Block preheader = requireNonNull(loop.preheader());
            for (Block block : loop.blocks) {
                if (loops.of(block) == loop && block.frequency >= MIN_SHARE * loop.header.frequency) {
                    List<Node> staying = new ArrayList<>();
                    for (Node node : block.nodes) {
                        boolean moves =
                                isMovable(node) && Arrays.stream(node.inputs).noneMatch(loop::defines);
                        (moves ? preheader.nodes : staying).add(node);
                        node.block = moves ? preheader : block;
                    }
                    block.nodes = staying;
                }
            }
        }
        function.tidy();
    }

    private static boolean isMovable(Node node) {
        return (node.op.isArithmetic() || node.op == Op.MACHINE) && node.effect() == Effect.NONE;
    }
}
