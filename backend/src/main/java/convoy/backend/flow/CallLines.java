package convoy.backend.flow;

import convoy.backend.mir.Block;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.common.program.Move;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives a line to each call that has none, so that backtraces and profiles can charge it to one. Such a call emulates an
 * operation that an optimization made up or moved out of its loop.
 */
final class CallLines {
    private CallLines() {}

    /** A call takes the line of what uses its result, or else that of the code before it. */
    static void complete(MirFunction function) {
        Move.SourceLine previous = firstLine(function);
        if (previous == null) {
            return;
        }
        Map<Node, Move.SourceLine> ofUsers = linesOfUsers(function);
        for (Block block : function.blocks) {
            for (Node node : block.nodes) {
                if (node.op == Op.CALL && node.line == null) {
                    node.line = ofUsers.getOrDefault(node, previous);
                }
                previous = node.line != null ? node.line : previous;
            }
        }
    }

    private static Move.@Nullable SourceLine firstLine(MirFunction function) {
        for (Block block : function.blocks) {
            for (Node node : block.nodes) {
                if (node.line != null) {
                    return node.line;
                }
            }
            if (block.end.line != null) {
                return block.end.line;
            }
        }
        return null;
    }

    /** For nodes without a line, that of a node which they lead to. */
    private static Map<Node, Move.SourceLine> linesOfUsers(MirFunction function) {
        Map<Node, Move.SourceLine> lines = new HashMap<>();
        function.forEachNode(node -> {
            if (node.line != null) {
                spread(node, node.line, lines);
            }
        });
        return lines;
    }

    private static void spread(Node user, Move.SourceLine line, Map<Node, Move.SourceLine> lines) {
        for (Node input : user.inputs) {
            if (input.line == null && lines.putIfAbsent(input, line) == null) {
                spread(input, line, lines);
            }
        }
    }
}
