package convoy.backend.analysis;

import convoy.backend.mir.Block;
import convoy.backend.mir.MirFunction;
import java.util.Arrays;

/** The dominator tree, by iterating over the blocks in reverse postorder until nothing changes. */
public final class Dominators {
    private final int[] parent;
    private final int[] first;
    private final int[] size;

    public Dominators(MirFunction function) {
        int count = function.blocks.size();
        parent = new int[count];
        Arrays.fill(parent, 1, count, -1);
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Block block : function.blocks.subList(1, count)) {
                int common = -1;
                for (Block predecessor : block.predecessors) {
                    if (parent[predecessor.id] >= 0) {
                        common = common < 0 ? predecessor.id : commonAncestor(common, predecessor.id);
                    }
                }
                changed |= parent[block.id] != common;
                parent[block.id] = common;
            }
        }
        // The allocator leaves behind blocks that nothing leads to.
        Arrays.setAll(parent, id -> Math.max(parent[id], 0));
        // Numbering the tree in preorder makes every subtree a range.
        size = new int[count];
        for (int id = count - 1; id >= 0; id--) {
            size[id]++;
            size[parent[id]] += id == 0 ? 0 : size[id];
        }
        first = new int[count];
        int[] used = new int[count];
        for (int id = 1; id < count; id++) {
            first[id] = first[parent[id]] + 1 + used[parent[id]];
            used[parent[id]] += size[id];
        }
    }

    /** The nearest block that dominates both, by id. */
    public int commonAncestor(int one, int other) {
        int a = one;
        int b = other;
        while (a != b) {
            if (a > b) {
                a = parent[a];
            } else {
                b = parent[b];
            }
        }
        return a;
    }

    public boolean dominates(Block a, Block b) {
        return first[a.id] <= first[b.id] && first[b.id] < first[a.id] + size[a.id];
    }
}
