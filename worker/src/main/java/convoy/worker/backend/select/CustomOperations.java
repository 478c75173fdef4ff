package convoy.worker.backend.select;

import convoy.common.operation.Operation;
import convoy.worker.backend.mir.Block;
import convoy.worker.backend.mir.Graph;
import convoy.worker.backend.mir.MachineOp;
import convoy.worker.backend.mir.Node;
import convoy.worker.backend.mir.Op;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Uses an operation of the user's wherever the code computes what one of its DAGs does. */
public final class CustomOperations {
    private final Repertoire machine;
    private final List<DagPattern> patterns = new ArrayList<>();

    public CustomOperations(Repertoire machine) {
        this.machine = machine;
        for (Operation definition : machine.target.operations().custom()) {
            MachineOp operation = machine.named(definition.name());
            if (operation != null && worksOnWords(definition, operation)) {
                definition
                        .semantics()
                        .forEach(dag -> patterns.addAll(DagPattern.of(machine, operation, definition, dag)));
            }
        }
        patterns.sort(Comparator.comparingInt(pattern -> -pattern.size()));
    }

    /** Whether it has one result and no effect, and no operand or port is narrower than the DAG's arithmetic. */
    private boolean worksOnWords(Operation definition, MachineOp operation) {
        int bits = machine.target.wordBits();
        return definition.isPure()
                && definition.outputs().size() == 1
                && definition.operands().allMatch(operand -> operand.elementWidth() == bits)
                && operation.implementations().stream()
                        .flatMapToInt(
                                unit -> IntStream.concat(Arrays.stream(unit.inputs()), Arrays.stream(unit.outputs())))
                        .allMatch(port -> machine.target.network().banks()[port].width() >= bits);
    }

    /** Works from the last node back, so that the largest expressions are taken first. */
    public void select(Graph graph) {
        if (patterns.isEmpty()) {
            return;
        }
        int[] uses = graph.countUses();
        Set<Node> covered = new HashSet<>();
        for (Block block : graph.blocks) {
            for (int i = block.nodes.size() - 1; i >= 0; i--) {
                Node node = block.nodes.get(i);
                block.nodes.set(i, covered.contains(node) ? node : replacement(graph, node, uses, covered));
            }
        }
        graph.tidy();
    }

    private Node replacement(Graph graph, Node root, int[] uses, Set<Node> covered) {
        for (DagPattern pattern : patterns) {
            DagPattern.Match match = pattern.match(root, graph.word);
            Set<Node> saved = match == null ? Set.of() : saved(root, match, uses);
            boolean emulated = root.op.isArithmetic() && root.op != Op.SELECT && !machine.has(root.op);
            if (match != null && (saved.size() > 1 || emulated)) {
                Node node = graph.node(Op.MACHINE, 0, pattern.operation(), match.inputs());
                node.block = root.block;
                node.line = root.line;
                node.zeros = root.zeros;
                node.signBits = root.signBits;
                root.replaceWith(node);
                covered.addAll(saved);
                return node;
            }
        }
        return root;
    }

    /** The matched nodes of the root's block that nothing else needs. */
    private static Set<Node> saved(Node root, DagPattern.Match match, int[] uses) {
        Set<Node> saved = new HashSet<>(Set.of(root));
        Map<Node, Integer> lost = new HashMap<>();
        Deque<Node> pending = new ArrayDeque<>(saved);
        while (!pending.isEmpty()) {
            for (Node input : pending.pop().inputs) {
                if (match.inner().contains(input)
                        && input.block == root.block
                        && !List.of(match.inputs()).contains(input)
                        && lost.merge(input, 1, Integer::sum) == uses[input.id]) {
                    saved.add(input);
                    pending.push(input);
                }
            }
        }
        return saved;
    }
}
