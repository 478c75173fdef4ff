package convoy.backend.analysis;

import convoy.backend.mir.Block;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A natural loop, or the whole function, which is the root of the loop tree. */
public final class Loop {
    public final Block header;

    /** In reverse postorder, those of inner loops included. */
    public final List<Block> blocks = new ArrayList<>();

    public final List<Loop> children = new ArrayList<>();
    public @Nullable Loop parent;
    public int depth;
    private final BitSet members = new BitSet();

    /** A loop without blocks as yet. */
    public Loop(Block header) {
        this.header = header;
    }

    void add(Block block) {
        blocks.add(block);
        members.set(block.id - header.id);
    }

    public boolean contains(Block block) {
        return block.id >= header.id && members.get(block.id - header.id);
    }

    public boolean defines(Node node) {
        return node.block != null && contains(node.block);
    }

    /** The only way in, if it leads nowhere else. */
    public @Nullable Block preheader() {
        List<Block> outside =
                header.predecessors.stream().filter(block -> !contains(block)).toList();
        return outside.size() == 1 && outside.get(0).successors.size() == 1 ? outside.get(0) : null;
    }

    /** The only block that jumps back, if there is just one. */
    public @Nullable Block latch() {
        List<Block> inside = header.predecessors.stream().filter(this::contains).toList();
        return inside.size() == 1 ? inside.get(0) : null;
    }

    public boolean hasCall() {
        return blocks.stream().anyMatch(block -> block.nodes.stream().anyMatch(node -> node.op == Op.CALL));
    }
}
