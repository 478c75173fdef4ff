package convoy.backend.select;

import convoy.backend.mir.Block;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.common.operation.Operation;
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
public final class SelectCustomOperations {
    private final InstructionInfo machine;
    private final List<DagPattern> patterns = new ArrayList<>();

    public SelectCustomOperations(InstructionInfo machine) {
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
    public void select(MirFunction function) {
        if (patterns.isEmpty()) {
            return;
        }
        int[] uses = function.countUses();
        Set<Node> covered = new HashSet<>();
        for (Block block : function.blocks) {
            for (int i = block.nodes.size() - 1; i >= 0; i--) {
                Node node = block.nodes.get(i);
                block.nodes.set(i, covered.contains(node) ? node : replacement(function, node, uses, covered));
            }
        }
        function.tidy();
    }

    private Node replacement(MirFunction function, Node root, int[] uses, Set<Node> covered) {
        for (DagPattern pattern : patterns) {
            DagPattern.Match match = pattern.match(root, function.word);
            Set<Node> saved = match == null ? Set.of() : saved(root, match, uses);
            boolean emulated = root.op.isArithmetic() && root.op != Op.SELECT && !machine.has(root.op);
            if (match != null && (saved.size() > 1 || emulated)) {
                Node node = function.node(Op.MACHINE, 0, pattern.operation(), match.inputs());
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
