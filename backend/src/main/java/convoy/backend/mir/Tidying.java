package convoy.backend.mir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;

/** The steps of {@link MirFunction#tidy}. */
final class Tidying {
    private Tidying() {}

    static void orderBlocks(MirFunction function) {
        for (int i = 0; i < function.blocks.size(); i++) {
            function.blocks.get(i).id = i;
        }
        int[] visitedEdges = new int[function.blocks.size()];
        boolean[] reached = new boolean[function.blocks.size()];
        List<Block> order = new ArrayList<>();
        Deque<Block> path = new ArrayDeque<>(List.of(function.entry()));
        reached[0] = true;
        while (!path.isEmpty()) {
            Block block = path.peek();
            if (visitedEdges[block.id] == block.successors.size()) {
                order.add(path.pop());
                continue;
            }
            Block next = block.successors.get(block.successors.size() - ++visitedEdges[block.id]);
            if (!reached[next.id]) {
                reached[next.id] = true;
                path.push(next);
            }
        }
        for (Block block : function.blocks) {
            if (!reached[block.id]) {
                block.successors.forEach(successor -> successor.removePredecessor(block));
            }
        }
        Collections.reverse(order);
        function.blocks.clear();
        function.blocks.addAll(order);
        for (int i = 0; i < order.size(); i++) {
            order.get(i).id = i;
        }
    }

    static void removeTrivialPhis(MirFunction function) {
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Block block : function.blocks) {
                changed |= block.phis.removeIf(phi -> replaceIfTrivial(phi, function));
            }
        }
        function.forEachNode(Node::resolveInputs);
    }

    private static boolean replaceIfTrivial(Node phi, MirFunction function) {
        if (phi.resolved() != phi) {
            return true;
        }
        phi.resolveInputs();
        Node only = null;
        for (Node input : phi.inputs) {
            if (input != phi && only != null && input != only) {
                return false;
            }
            only = input == phi ? only : input;
        }
        phi.replaceWith(only == null ? function.number(0) : only);
        return true;
    }

    static void removeDeadNodes(MirFunction function) {
        boolean[] live = new boolean[function.nodeCount()];
        Deque<Node> work = new ArrayDeque<>();
        for (Block block : function.blocks) {
            work.push(block.end);
            for (Node node : block.nodes) {
                if (node.effect().isObservable()) {
                    live[node.id] = true;
                    work.push(node);
                }
            }
        }
        while (!work.isEmpty()) {
            for (Node input : work.pop().inputs) {
                if (!live[input.id]) {
                    live[input.id] = true;
                    work.push(input);
                }
            }
        }
        for (Block block : function.blocks) {
            block.phis.removeIf(phi -> !live[phi.id]);
            block.nodes.removeIf(node -> !live[node.id]);
        }
    }
}
