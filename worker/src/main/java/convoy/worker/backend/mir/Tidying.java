package convoy.worker.backend.mir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;

/** The steps of {@link Graph#tidy}. */
final class Tidying {
    private Tidying() {}

    static void orderBlocks(Graph graph) {
        for (int i = 0; i < graph.blocks.size(); i++) {
            graph.blocks.get(i).id = i;
        }
        int[] visitedEdges = new int[graph.blocks.size()];
        boolean[] reached = new boolean[graph.blocks.size()];
        List<Block> order = new ArrayList<>();
        Deque<Block> path = new ArrayDeque<>(List.of(graph.entry()));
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
        for (Block block : graph.blocks) {
            if (!reached[block.id]) {
                block.successors.forEach(successor -> successor.removePredecessor(block));
            }
        }
        Collections.reverse(order);
        graph.blocks.clear();
        graph.blocks.addAll(order);
        for (int i = 0; i < order.size(); i++) {
            order.get(i).id = i;
        }
    }

    static void removeTrivialPhis(Graph graph) {
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Block block : graph.blocks) {
                changed |= block.phis.removeIf(phi -> replaceIfTrivial(phi, graph));
            }
        }
        graph.forEachNode(Node::resolveInputs);
    }

    private static boolean replaceIfTrivial(Node phi, Graph graph) {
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
        phi.replaceWith(only == null ? graph.number(0) : only);
        return true;
    }

    static void removeDeadNodes(Graph graph) {
        boolean[] live = new boolean[graph.nodeCount()];
        Deque<Node> work = new ArrayDeque<>();
        for (Block block : graph.blocks) {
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
        for (Block block : graph.blocks) {
            block.phis.removeIf(phi -> !live[phi.id]);
            block.nodes.removeIf(node -> !live[node.id]);
        }
    }
}
