package convoy.backend.allocate;

import convoy.backend.analysis.Loop;
import convoy.backend.mir.Block;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A run of blocks that is entered only at its top and scheduled as a whole. A call can only be at its end. */
public final class Superblock {
    /** Where a value is on entry: a register, its web's stack slot, or both. */
    public record Home(int register, int slot) {
        public static final int NONE = -1;
    }

    public final int id;
    public final List<Block> blocks = new ArrayList<>();

    /** The values that are live on entry, the first block's phis included. */
    public final List<Node> live = new ArrayList<>();

    public final Map<Node, Home> homes = new LinkedHashMap<>();

    /** The loop whose choice of registers holds on entry. */
    Loop scope;

    /** Whether the registers that the function saves are still in place on entry, rather than in their slots. */
    public boolean beforeSaves;

    Superblock(int id, Loop scope) {
        beforeSaves = id == 0;
        this.id = id;
        this.scope = scope;
    }

    public Block head() {
        return blocks.get(0);
    }

    public Block tail() {
        return blocks.get(blocks.size() - 1);
    }

    public double frequency() {
        return head().frequency;
    }

    /** The call that ends a block, if one does. */
    public static @Nullable Node callEnding(Block block) {
        Node last = block.nodes.isEmpty() ? null : block.nodes.get(block.nodes.size() - 1);
        return last != null && last.op == Op.CALL ? last : null;
    }

    /** The call that returns to this superblock, if one does. */
    public @Nullable Node precedingCall() {
        return head().predecessors.size() == 1 ? callEnding(head().predecessors.get(0)) : null;
    }

    @Override
    public String toString() {
        return "superblock " + id + " " + blocks;
    }
}
