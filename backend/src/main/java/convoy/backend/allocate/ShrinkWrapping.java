package convoy.backend.allocate;

import convoy.backend.analysis.Frequencies;
import convoy.backend.analysis.Loop;
import convoy.backend.analysis.Loops;
import convoy.backend.mir.Block;
import convoy.backend.mir.Cloner;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Op;
import convoy.backend.plugin.Convention;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Shrink-wrapping: a function that can return early saves the callee-saved registers only once it is past that. Until
 * then they stay where they are, and its own values keep to the other registers.
 *
 * <p>Requires a tidy function with frequencies that must save registers.
 *
 * <p>Guarantees that a superblock which is {@link Superblock#beforeSaves} is entered only from others that are, and
 * neither from a call nor from a computed jump.
 */
public final class ShrinkWrapping {
    /** After more nodes than this, the saves are a small part of the way to a return. */
    private static final int MAX_EARLY_NODES = 60;

    /** A shared return with up to so many nodes is copied for the early ways to it. */
    private static final int MAX_COPIED_NODES = 4;

    /** Besides the live values, a branch needs registers for its operands and a spill for its address. */
    private static final int SPARE_REGISTERS = 3;

    /** A way out that is taken less often is not worth a return of its own, or the copies on the other way. */
    private static final double WORTHWHILE = 0.1;

    private ShrinkWrapping() {}

    /** Forms the function's superblocks, and marks those that come before the saves. */
    public static Superblocks formSuperblocks(MirFunction function, Convention convention) {
        boolean applies = !function.growsStack && convention.callerSaved().length > SPARE_REGISTERS + 1;
        if (applies) {
            separateEarlyReturns(function);
        }
        Superblocks superblocks = new Superblocks(function);
        if (applies) {
            mark(superblocks, convention.callerSaved().length - SPARE_REGISTERS);
        }
        return superblocks;
    }

    /** The blocks that are soon reached, and only on ways without a call or a loop. A call ends such a way. */
    private static Set<Block> earlyBlocks(MirFunction function) {
        Set<Block> early = new HashSet<>();
        int[] nodesSoFar = new int[function.blocks.size()];
        for (Block block : function.blocks) {
            if (block.predecessors.stream().allMatch(from -> leadsOn(from, early))) {
                int before = block.predecessors.stream()
                        .mapToInt(from -> nodesSoFar[from.id])
                        .max()
                        .orElse(0);
                nodesSoFar[block.id] = before + block.nodes.size() + 1;
                if (before <= MAX_EARLY_NODES) {
                    early.add(block);
                }
            }
        }
        return early;
    }

    private static boolean leadsOn(Block block, Set<Block> early) {
        return early.contains(block)
                && block.end.op != Op.JUMP_TO
                && block.nodes.stream().noneMatch(node -> node.op == Op.CALL);
    }

    private static void separateEarlyReturns(MirFunction function) {
        Set<Block> early = earlyBlocks(function);
        boolean calls =
                function.blocks.stream().anyMatch(block -> block.nodes.stream().anyMatch(node -> node.op == Op.CALL));
        boolean changed = false;
        for (Block exit : List.copyOf(function.blocks)) {
            List<Block> ways = exit.predecessors.stream()
                    .filter(from -> leadsOn(from, early))
                    .toList();
            // Of the functions without calls, too few save anything.
            if (calls
                    && exit.end.op == Op.RETURN
                    && exit.label == null
                    && ways.size() < exit.predecessors.size()
                    && exit.nodes.size() <= MAX_COPIED_NODES
                    && exit.nodes.stream().allMatch(node -> node.op.isArithmetic())
                    && ways.stream()
                                    .mapToDouble(from -> from.frequency * from.chanceOf(exit))
                                    .sum()
                            >= WORTHWHILE) {
                Cloner cloner = new Cloner(function);
                cloner.cloneBlocks(List.of(exit));
                ways.forEach(from -> cloner.redirect(from, exit));
                changed = true;
            }
        }
        if (changed) {
            function.tidy();
            Frequencies.estimate(function, new Loops(function));
        }
    }

    private static void mark(Superblocks superblocks, int maxLive) {
        Set<Block> early = earlyBlocks(superblocks.function);
        List<Superblock> all = superblocks.all;
        BitSet possible = new BitSet();
        for (Superblock superblock : all) {
            possible.set(
                    superblock.id,
                    early.contains(superblock.head())
                            && superblock.live.size() <= maxLive
                            && superblock.head().predecessors.stream()
                                    .allMatch(from -> possible.get(superblocks.of(from).id)));
        }
        BitSet returning = new BitSet();
        double returns = 0;
        for (int id = possible.length() - 1; id >= 0; id = possible.previousSetBit(id - 1)) {
            Superblock superblock = all.get(id);
            Block tail = superblock.tail();
            if ((tail.end.op == Op.RETURN || tail.end.op == Op.TAIL_CALL) && early.contains(tail)) {
                returning.set(id);
                returns += tail.frequency;
            }
            if (returning.get(id)) {
                superblock.head().predecessors.forEach(from -> returning.set(superblocks.of(from).id));
            }
        }
        if (returns < WORTHWHILE) {
            return;
        }
        // The stores for a side exit would come before its branch, so they are left to its target.
        Loop scope = new Loop(superblocks.function.entry());
        for (Superblock superblock : all) {
            if (possible.get(superblock.id)
                    && superblock.head().predecessors.stream()
                            .allMatch(from -> returning.get(superblocks.of(from).id))) {
                superblock.beforeSaves = true;
                superblock.scope = scope;
            }
        }
    }
}
