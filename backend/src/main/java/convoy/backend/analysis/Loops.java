package convoy.backend.analysis;

import convoy.backend.mir.Block;
import convoy.backend.mir.MirFunction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** The tree of natural loops. A cycle with several entries is not a loop, and is left as it is. */
public final class Loops {
    public final Dominators dominators;
    public final Loop root;

    /** Inner loops before the loops around them; without the root. */
    public final List<Loop> innerFirst = new ArrayList<>();

    private final Loop[] innermost;

    public Loops(MirFunction function) {
        dominators = new Dominators(function);
        root = new Loop(function.entry());
        innermost = new Loop[function.blocks.size()];
        Arrays.fill(innermost, root);
        for (int id = function.blocks.size() - 1; id > 0; id--) {
            discover(function.blocks.get(id));
        }
        for (int i = innerFirst.size() - 1; i >= 0; i--) {
            Loop loop = innerFirst.get(i);
            Loop parent = loop.parent == null ? root : loop.parent;
            loop.parent = parent;
            loop.depth = parent.depth + 1;
            parent.children.add(loop);
        }
        for (Block block : function.blocks) {
            for (Loop loop = innermost[block.id]; loop != null; loop = loop.parent) {
                loop.add(block);
            }
        }
    }

    /** Walks back from the jumps to a header, stepping over the inner loops that were found before. */
    private void discover(Block header) {
        Deque<Block> work = new ArrayDeque<>();
        for (Block predecessor : header.predecessors) {
            if (dominators.dominates(header, predecessor)) {
                work.push(predecessor);
            }
        }
        if (work.isEmpty()) {
            return;
        }
        Loop loop = new Loop(header);
        innerFirst.add(loop);
        innermost[header.id] = loop;
        while (!work.isEmpty()) {
            Block block = work.pop();
            Loop outermost = innermost[block.id];
            while (outermost.parent != null) {
                outermost = outermost.parent;
            }
            if (outermost == root) {
                innermost[block.id] = loop;
                work.addAll(block.predecessors);
            } else if (outermost != loop) {
                outermost.parent = loop;
                work.addAll(outermost.header.predecessors);
            }
        }
    }

    public Loop of(Block block) {
        return innermost[block.id];
    }
}
