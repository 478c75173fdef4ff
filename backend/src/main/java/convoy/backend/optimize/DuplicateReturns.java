package convoy.backend.optimize;

import convoy.backend.mir.Block;
import convoy.backend.mir.Cloner;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Op;
import java.util.List;
import java.util.function.Predicate;

/** Gives paths a return of their own where that saves a jump, or lets a call become a tail call. */
public final class DuplicateReturns {
    /** About as many as hide in the return's delay slots. */
    private static final int MAX_COPIED_NODES = 4;

    private DuplicateReturns() {}

    public static void run(MirFunction function, FormTailCalls tailCalls, boolean forSize) {
        Predicate<Block> endsInTailCall = block -> tailCalls.candidate(block) != null;
        boolean leaf = function.blocks.stream()
                .allMatch(block ->
                        block.nodes.stream().filter(node -> node.op == Op.CALL).count()
                                <= (endsInTailCall.test(block) ? 1 : 0));
        for (Block block : List.copyOf(function.blocks)) {
            if (block.end.op == Op.RETURN
                    && block.nodes.size() <= (forSize ? 0 : MAX_COPIED_NODES)
                    && block.nodes.stream().allMatch(node -> node.op.isArithmetic())) {
                for (Block from : List.copyOf(block.predecessors)) {
                    // Without calls there is nothing to restore, so a return is no longer than a jump to one.
                    if (from.end.op == Op.JUMP
                            && block.predecessors.size() > 1
                            && ((leaf && !tailCalls.hasFrame)
                                    || (!forSize && block.nodes.isEmpty() && endsInTailCall.test(from)))) {
                        copyInto(function, from, block);
                    }
                }
            }
        }
        function.tidy();
        SimplifyCfg.simplify(function);
    }

    /** Nothing comes after a return, so no later use needs a phi. */
    private static void copyInto(MirFunction function, Block from, Block exit) {
        Cloner cloner = new Cloner(function);
        cloner.cloneBlocks(List.of(exit));
        cloner.redirect(from, exit);
        SimplifyCfg.absorbSuccessor(from);
    }
}
