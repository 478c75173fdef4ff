package convoy.backend.allocate;

import convoy.backend.mir.Block;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Liveness by path exploration: from every use of a value, a walk goes back to its definition and marks the superblocks
 * that it enters.
 *
 * <p>Requires SSA form. Partial definitions need no cases here, because MIR spells them out. A guarded write is a
 * select that reads the earlier value, until {@link convoy.backend.mir.GuardedWrites} finds that the guards cover every
 * case. Each word of a wider value is a value of its own.
 *
 * <p>Guarantees that {@link Superblock#live} holds the values that some path from there reads, and that all targets of
 * a computed jump have the same set. The allocator gives exactly these a place, and the scheduler keeps exactly these
 * at the exits that lead there.
 */
final class Liveness {
    private Liveness() {}

    /** Walks back from every use to its definition. */
    static void find(Superblocks superblocks) {
        MirFunction function = superblocks.function;
        List<List<Superblock>> users = new ArrayList<>(Collections.nCopies(function.nodeCount(), List.of()));
        List<Node> crossing = new ArrayList<>();
        for (Block block : function.blocks) {
            block.forEachNode(node -> {
                for (int i = 0; i < node.inputs.length && node.op != Op.RESULT; i++) {
                    Node input = node.input(i);
                    Superblock user = superblocks.of(node.op == Op.PHI ? block.predecessors.get(i) : block);
                    if (input.block != null && (superblocks.of(input.block) != user || input.op == Op.PHI)) {
                        if (users.get(input.id).isEmpty()) {
                            users.set(input.id, new ArrayList<>());
                            crossing.add(input);
                        }
                        users.get(input.id).add(user);
                    }
                }
            });
        }
        int[] marks = new int[superblocks.all.size()];
        for (Node value : crossing) {
            Superblock home = superblocks.of(value.block());
            Deque<Superblock> work = new ArrayDeque<>(users.get(value.id));
            while (!work.isEmpty()) {
                Superblock superblock = work.pop();
                if (marks[superblock.id] == value.id + 1 || (superblock == home && value.op != Op.PHI)) {
                    continue;
                }
                marks[superblock.id] = value.id + 1;
                superblock.live.add(value);
                if (superblock != home) {
                    superblock.head().predecessors.forEach(predecessor -> work.push(superblocks.of(predecessor)));
                }
            }
        }
        superblocks.all.forEach(superblock -> shareAmongLandings(superblocks, superblock));
    }

    /** The targets of a computed jump must agree on where everything is, since the jump does not know its target. */
    private static void shareAmongLandings(Superblocks superblocks, Superblock superblock) {
        if (superblock.tail().end.op == Op.JUMP_TO) {
            Set<Node> shared = new LinkedHashSet<>();
            superblock.tail().successors.forEach(landing -> shared.addAll(superblocks.of(landing).live));
            for (Block landing : superblock.tail().successors) {
                superblocks.of(landing).live.clear();
                superblocks.of(landing).live.addAll(shared);
            }
        }
    }
}
