package convoy.backend.select;

import convoy.backend.mir.Block;
import convoy.backend.mir.Builder;
import convoy.backend.mir.FrameSlot;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.plugin.Convention;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Prepares a function whose stack pointer ends up at no fixed distance from its caller's. */
public final class InsertFramePointer {
    private InsertFramePointer() {}

    /** Keeps the caller's stack pointer as a value, to find the arguments from and to restore on return. */
    public static void run(MirFunction function, Convention convention) {
        function.growsStack |= function.frameAlignment > convention.stackAlignment();
        if (!function.growsStack) {
            return;
        }
        Node entryStack = function.node(Op.ENTRY_STACK);
        List<Node> start = new ArrayList<>(List.of(entryStack));
        Map<Node, Node> incoming = new HashMap<>();
        function.forEachNode(node -> Arrays.setAll(node.inputs, i -> {
            Node input = node.input(i);
            if (input.op != Op.FRAME || !input.detail(FrameSlot.class).equals(FrameSlot.INCOMING)) {
                return input;
            }
            return input.number == 0
                    ? entryStack
                    : incoming.computeIfAbsent(input, unused -> {
                        start.add(function.node(Op.ADD, entryStack, function.number(input.number)));
                        return start.get(start.size() - 1);
                    });
        }));
        start.forEach(node -> node.block = function.entry());
        function.entry().nodes.addAll(0, start);
        Builder build = new Builder(function);
        for (Block block : function.blocks) {
            if (block.end.op == Op.RETURN) {
                build.in(block).append(function.node(Op.SET_STACK, 1, null, entryStack));
            }
        }
        function.tidy();
    }
}
