package convoy.backend.flow;

import convoy.backend.allocate.Superblock;
import convoy.backend.allocate.Superblocks;
import convoy.backend.mir.Block;
import convoy.backend.mir.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Orders superblocks so that the busiest edges need no jump, in the manner of Pettis and Hansen: edges are taken by
 * what a fall-through would save, and each joins two chains if it leads from the end of one to the start of the other.
 *
 * <p>Requires block frequencies. Guarantees that the entry comes first, and that a call's continuation and a hardware
 * loop's body follow the code that leads to them.
 */
final class BlockPlacement {
    /** Both edges of a branch save the same, so a small part of the chance breaks the tie for the likelier one. */
    private static final double TIE_BREAK = 1.0 / 8;

    private record Edge(Superblock from, Superblock to, double saving) {}

    private BlockPlacement() {}

    static List<Superblock> order(Superblocks superblocks) {
        List<Superblock> used = superblocks.inUse();
        List<Edge> edges = new ArrayList<>();
        for (Superblock superblock : used) {
            Block tail = superblock.tail();
            for (Block successor : tail.end.op == Op.JUMP_TO ? List.<Block>of() : tail.successors) {
                // A taken branch costs no more than an untaken one, so a fall only saves the second jump of two.
                double chance = tail.chanceOf(successor);
                double share = tail.end.op == Op.BRANCH ? Math.min(chance, 1 - chance) * (1 + chance * TIE_BREAK) : 1;
                double saving = Superblock.callEnding(tail) != null || (successor.counted && successor != tail)
                        ? Double.MAX_VALUE
                        : tail.frequency * share;
                edges.add(new Edge(superblock, superblocks.of(successor), saving));
            }
        }
        edges.sort(Comparator.comparingDouble(edge -> -edge.saving));
        int count = superblocks.all.size();
        int[] next = new int[count];
        boolean[] follows = new boolean[count];
        int[] otherEnd = new int[count];
        Arrays.fill(next, -1);
        Arrays.setAll(otherEnd, id -> id);
        for (Edge edge : edges) {
            int from = edge.from.id;
            int to = edge.to.id;
            if (next[from] < 0 && !follows[to] && otherEnd[from] != to) {
                next[from] = to;
                follows[to] = true;
                int start = otherEnd[from];
                int end = otherEnd[to];
                otherEnd[start] = end;
                otherEnd[end] = start;
            }
        }
        List<Superblock> order = new ArrayList<>();
        for (Superblock superblock : used) {
            for (int id = follows[superblock.id] ? -1 : superblock.id; id >= 0; id = next[id]) {
                order.add(superblocks.all.get(id));
            }
        }
        return order;
    }
}
