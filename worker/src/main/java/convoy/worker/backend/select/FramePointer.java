package convoy.worker.backend.select;

import convoy.worker.backend.mir.Block;
import convoy.worker.backend.mir.Builder;
import convoy.worker.backend.mir.FrameSlot;
import convoy.worker.backend.mir.Graph;
import convoy.worker.backend.mir.Node;
import convoy.worker.backend.mir.Op;
import convoy.worker.backend.plugin.Convention;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Prepares a function whose stack pointer ends up at no fixed distance from its caller's. */
public final class FramePointer {
    private FramePointer() {}

    /** Keeps the caller's stack pointer as a value, to find the arguments from and to restore on return. */
    public static void run(Graph graph, Convention convention) {
        graph.growsStack |= graph.frameAlignment > convention.stackAlignment();
        if (!graph.growsStack) {
            return;
        }
        Node entryStack = graph.node(Op.ENTRY_STACK);
        List<Node> start = new ArrayList<>(List.of(entryStack));
        Map<Node, Node> incoming = new HashMap<>();
        graph.forEachNode(node -> Arrays.setAll(node.inputs, i -> {
            Node input = node.input(i);
            if (input.op != Op.FRAME || !input.detail(FrameSlot.class).equals(FrameSlot.INCOMING)) {
                return input;
            }
            return input.number == 0
                    ? entryStack
                    : incoming.computeIfAbsent(input, unused -> {
                        start.add(graph.node(Op.ADD, entryStack, graph.number(input.number)));
                        return start.get(start.size() - 1);
                    });
        }));
        start.forEach(node -> node.block = graph.entry());
        graph.entry().nodes.addAll(0, start);
        Builder build = new Builder(graph);
        for (Block block : graph.blocks) {
            if (block.end.op == Op.RETURN) {
                build.in(block).append(graph.node(Op.SET_STACK, 1, null, entryStack));
            }
        }
        graph.tidy();
    }
}
