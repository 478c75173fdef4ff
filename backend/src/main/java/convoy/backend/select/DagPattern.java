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
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * An operation's DAG as an expression of nodes, to be looked for in code. It holds at most one load or store.
 *
 * @param shared the nodes that the expression uses more than once
 * @param size how many operations it has
 */
record DagPattern(MachineOp operation, Node root, int parameters, Set<Node> shared, int size) {
    /** The DAG as LLVM would rewrite it and as it is written, for code that is not yet legal. */
    static List<DagPattern> generic(InstructionInfo machine, MachineOp operation, Operation definition, Dag dag) {
        Forms forms = new Forms(machine, operation, definition, dag);
        return Stream.concat(forms.of(Idioms::new, unused -> {}), forms.of(Builder::new, unused -> {}))
                .toList();
    }

    /** The DAG as LLVM and the passes would leave it, and with no more than what the machine lacks expanded. */
    static List<DagPattern> legal(
            InstructionInfo machine, Branches branches, MachineOp operation, Operation definition, Dag dag) {
        Forms forms = new Forms(machine, operation, definition, dag);
        Function<MirFunction, Builder> legalizer = scratch -> new Legalizer(scratch, machine, false);
        Consumer<MirFunction> passes = scratch -> {
            CombineShifts.run(scratch, machine, branches);
            legalizer.apply(scratch).rebuildAll((a, b) -> a == b);
        };
        return Stream.concat(forms.of(Idioms::new, passes), forms.of(legalizer, unused -> {}))
                .toList();
    }

    private record Forms(InstructionInfo machine, MachineOp operation, Operation definition, Dag dag) {
        /** Nothing if the DAG has no meaning in such nodes. */
        Stream<DagPattern> of(Function<MirFunction, Builder> builder, Consumer<MirFunction> passes) {
            MirFunction scratch = new MirFunction(definition.name(), new Word(machine.target.wordBits()));
            scratch.newBlock();
            Builder build = builder.apply(scratch);
            Node[] parameters = new Node[definition.inputs().size()];
            Arrays.setAll(parameters, i -> build.append(scratch.node(Op.PARAMETER, i, null)));
            Node[] outputs = Semantics.unfolding(build, machine).evaluate(dag, parameters);
            if (outputs == null) {
                return Stream.empty();
            }
            build.end(Op.RETURN, List.of(), outputs);
            scratch.tidy();
            passes.accept(scratch);
            List<Node> effects = scratch.entry().nodes.stream()
                    .filter(node -> node.effect().isObservable())
                    .toList();
            if (scratch.blocks.size() > 1 || effects.size() != (definition.isPure() ? 0 : 1)) {
                return Stream.empty();
            }
            return of(outputs.length == 0 ? effects.get(0) : scratch.entry().end.input(0), effects);
        }

        private Stream<DagPattern> of(Node root, List<Node> effects) {
            Map<Node, Integer> uses = new HashMap<>();
            Deque<Node> pending = new ArrayDeque<>(List.of(root));
            while (!pending.isEmpty()) {
                Node node = pending.pop();
                if (uses.merge(node, 1, Integer::sum) == 1) {
                    Collections.addAll(pending, node.inputs);
                }
            }
            List<Node> steps = new ArrayList<>(uses.keySet());
            steps.removeIf(node -> node.isNumber() || node.op == Op.PARAMETER);
            long parameters = uses.keySet().stream()
                    .filter(node -> node.op == Op.PARAMETER)
                    .count();
            if (!steps.contains(root)
                    || !steps.containsAll(effects)
                    || parameters != definition.inputs().size()
                    || !steps.stream()
                            .allMatch(
                                    node -> node.op.isArithmetic() || node.op == Op.MACHINE || node.op == Op.RESULT)) {
                return Stream.empty();
            }
            Set<Node> shared = new HashSet<>(steps);
            shared.removeIf(node -> uses.getOrDefault(node, 0) == 1);
            return Stream.of(new DagPattern(operation, root, (int) parameters, shared, steps.size()));
        }
    }

    /** These give the same result for inputs that have no set bit in common. */
    static boolean merges(Op op) {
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
