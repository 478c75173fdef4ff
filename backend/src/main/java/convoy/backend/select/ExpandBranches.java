package convoy.backend.select;

import convoy.backend.mir.Block;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.SourceEdges;
import java.util.List;

/** On a machine that cannot branch, turns each branch into a jump to a selected address. */
public final class ExpandBranches {
    private ExpandBranches() {}

    public static void run(Legalizer build) {
        MirFunction function = build.function;
        for (Block block : List.copyOf(function.blocks)) {
            if (block.end.op == Op.BRANCH && !block.counted) {
                SourceEdges edges = block.end.sourceEdges;
                block.end.sourceEdges = null;
                Node[] addresses = new Node[2];
                for (int i = 0; i < 2; i++) {
                    Block landing = function.splitEdge(block, block.successors.get(i));
                    landing.label = function.newLabel();
                    landing.landingChance = function.isProfiled() ? block.chanceOf(landing) : -1;
                    addresses[i] = function.constant(Op.LABEL, 0, landing.label);
                }
                build.in(block)
                        .end(Op.JUMP_TO, List.of(), build.select(block.end.input(0), addresses[0], addresses[1]));
                block.end.sourceEdges = edges;
            }
        }
        function.tidy();
    }
}
