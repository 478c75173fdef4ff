package convoy.backend.select;

import convoy.backend.mir.Builder;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.Word;
import convoy.common.operation.Dag;
import convoy.common.operation.Operation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** An operation's DAG as an expression of generic nodes, to be looked for in code. */
record DagPattern(MachineOp operation, Node root, List<Node> parameters) {
    /** How many pairs of nodes one attempt may compare, as commutative nodes make the search exponential. */
    private static final int MAX_COMPARISONS = 4096;

    /** The operation's inputs, and the nodes that it stands for. */
    record Match(Node[] inputs, Set<Node> inner) {}

    /** The DAG as it is written and as LLVM would rewrite it, or nothing if it has no generic meaning. */
    static List<DagPattern> of(InstructionInfo machine, MachineOp operation, Operation definition, Dag dag) {
        List<DagPattern> patterns = new ArrayList<>();
        for (boolean rewritten : new boolean[] {true, false}) {
            MirFunction scratch = new MirFunction(definition.name(), new Word(machine.target.wordBits()));
            scratch.newBlock();
            Builder build = rewritten ? new Idioms(scratch) : new Builder(scratch);
            Node[] parameters = new Node[definition.inputs().size()];
            Arrays.setAll(parameters, i -> build.append(scratch.node(Op.PARAMETER, i, null)));
            Node[] outputs = Semantics.unfolding(build, machine).evaluate(dag, parameters);
            if (outputs != null
                    && outputs[0].inputs.length > 0
                    && nodesOf(outputs[0]).containsAll(List.of(parameters))) {
                patterns.add(new DagPattern(operation, outputs[0], List.of(parameters)));
            }
        }
        return patterns;
    }

    private static Set<Node> nodesOf(Node root) {
        Set<Node> nodes = new HashSet<>();
        Deque<Node> pending = new ArrayDeque<>(List.of(root));
        while (!pending.isEmpty()) {
            Node node = pending.pop();
            if (nodes.add(node)) {
                Collections.addAll(pending, node.inputs);
            }
        }
        return nodes;
    }

    int size() {
        return (int)
                nodesOf(root).stream().filter(node -> node.inputs.length > 0).count();
    }

    @Nullable
    Match match(Node node, Word word) {
        Attempt attempt = new Attempt(word);
        if (!attempt.pair(root, node, () -> true)) {
            return null;
        }
        Set<Node> inner = new HashSet<>();
        attempt.bound.forEach((part, found) -> {
            if (part.inputs.length > 0) {
                inner.add(found);
            }
        });
        return new Match(parameters.stream().map(attempt.bound::get).toArray(Node[]::new), inner);
    }

    private static final class Attempt {
        private final Word word;
        private final Map<Node, Node> bound = new HashMap<>();
        private int comparisons;

        Attempt(Word word) {
            this.word = word;
        }

        /** Whether a part of the pattern can stand for a node such that the rest matches too. */
        boolean pair(Node part, Node node, BooleanSupplier rest) {
            if (++comparisons > MAX_COMPARISONS) {
                return false;
            }
            if (part.isNumber() || bound.containsKey(part)) {
                return (part.isNumber() ? node.is(part.number) : node.equals(bound.get(part))) && rest.getAsBoolean();
            }
            bound.put(part, node);
            boolean found = part.op == Op.PARAMETER
                    ? rest.getAsBoolean()
                    : isAlike(part, node)
                            && (inputs(part, node.inputs, 0, rest)
                                    || (part.op.commutes()
                                            && inputs(part, new Node[] {node.input(1), node.input(0)}, 0, rest)));
            if (!found) {
                bound.remove(part);
            }
            return found;
        }

        private boolean inputs(Node part, Node[] nodes, int index, BooleanSupplier rest) {
            return index == nodes.length
                    ? rest.getAsBoolean()
                    : pair(part.input(index), nodes[index], () -> inputs(part, nodes, index + 1, rest));
        }

        private boolean isAlike(Node part, Node node) {
            if (node.guarded || part.inputs.length != node.inputs.length) {
                return false;
            }
            if (part.op == Op.MACHINE) {
                return node.op == Op.MACHINE
                        && node.detail(MachineOp.class).equals(part.detail())
                        && !node.effect().isObservable();
            }
            return (part.op == node.op && part.number == node.number)
                    || (merges(part.op)
                            && merges(node.op)
                            && word.unsigned(~node.input(0).zeros & ~node.input(1).zeros) == 0);
        }
    }

    /** These give the same result for inputs that have no set bit in common. */
    private static boolean merges(Op op) {
        return op == Op.ADD || op == Op.OR || op == Op.XOR;
    }

    /** Recognises rotations, minima and maxima, as LLVM does in the code. */
    private static final class Idioms extends Builder {
        Idioms(MirFunction function) {
            super(function);
        }

        @Override
        protected Node create(Op op, Node[] inputs) {
            Node first = inputs[0];
            if (merges(op)) {
                Node left = first.op == Op.SHL ? first : inputs[1];
                Node right = first.op == Op.SHL ? inputs[1] : first;
                if (left.withNumber(Op.SHL)
                        && right.withNumber(Op.SHRU)
                        && left.input(0) == right.input(0)
                        && left.input(1).number + right.input(1).number == word.bits()) {
                    return make(Op.ROTL, left.inputs);
                }
            }
            if (op == Op.SELECT && (first.op == Op.GT || first.op == Op.GTU)) {
                if (inputs[1] == first.input(0) && inputs[2] == first.input(1)) {
                    return make(first.op == Op.GT ? Op.MAX : Op.MAXU, first.inputs);
                }
                if (inputs[1] == first.input(1) && inputs[2] == first.input(0)) {
                    return make(first.op == Op.GT ? Op.MIN : Op.MINU, first.inputs);
                }
            }
            return super.create(op, inputs);
        }
    }
}
