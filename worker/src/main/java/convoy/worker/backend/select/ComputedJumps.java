package convoy.worker.backend.select;

import convoy.worker.backend.mir.Block;
import convoy.worker.backend.mir.Graph;
import convoy.worker.backend.mir.Node;
import convoy.worker.backend.mir.Op;
import java.util.List;

/** On a machine that cannot branch, turns each branch into a jump to a selected address. */
public final class ComputedJumps {
    private ComputedJumps() {}

    public static void run(Legalizer build) {
        Graph graph = build.graph;
        for (Block block : List.copyOf(graph.blocks)) {
            if (block.end.op == Op.BRANCH && !block.counted) {
                Node[] addresses = new Node[2];
                for (int i = 0; i < 2; i++) {
                    Block landing = graph.splitEdge(block, block.successors.get(i));
                    landing.label = graph.newLabel();
                    addresses[i] = graph.constant(Op.LABEL, 0, landing.label);
                }
                build.in(block)
                        .end(Op.JUMP_TO, List.of(), build.select(block.end.input(0), addresses[0], addresses[1]));
            }
        }
        graph.tidy();
    }
}
