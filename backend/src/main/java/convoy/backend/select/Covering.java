package convoy.backend.select;

import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.common.measure.DataFlow;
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
import org.jspecify.annotations.Nullable;

/**
 * Chooses among the matches at a node the one that saves the most moves. A node that others use too counts by its share of
 * the uses, as area flow does in technology mapping, since it goes only once all of them have taken it in.
 *
 * <p>Requires that each block's nodes are given from the last to the first.
 */
final class Covering {
    /** What a node that has to be expanded costs beyond one that does not, in moves. */
    private static final int EXPANSION = 4;

    private static final double ROUNDING = 1e-9;

    private record Choice(
            MachineOp operation, Node[] inputs, @Nullable Node access, double saving) {}

    private final MirFunction function;
    private final InstructionInfo machine;
    private final List<DagPattern> patterns;
    private final boolean legal;
    private final int[] uses;

    /** The nodes that a built-in operation, such as {@code mac}, will take in. */
    private final Set<Node> reserved = new HashSet<>();

    private final Set<Node> sunk = new HashSet<>();

    Covering(MirFunction function, InstructionInfo machine, List<DagPattern> patterns, boolean legal) {
        this.function = function;
        this.machine = machine;
        this.patterns = patterns;
        this.legal = legal;
        uses = function.countUses();
    }

    /** The node itself if nothing is better. {@code before} is the part of its block that precedes it. */
    Node replacement(Node root, List<Node> before) {
        if ((uses[root.id] == 0 && root.op != Op.STORE) || reserved.contains(root)) {
            return root;
        }
        List<Choice> choices = new ArrayList<>();
        for (DagPattern pattern : patterns) {
            DagMatcher.forEachMatch(pattern, root, machine, function.word, match -> {
                Choice choice = weigh(pattern.operation(), root, match, before);
                if (choice != null) {
                    choices.add(choice);
                }
            });
        }
        Choice best =
                choices.stream().max(Comparator.comparingDouble(Choice::saving)).orElse(null);
        Node builtIn = legal ? FuseOperations.preview(function, machine, uses, root) : null;
        double rival = 0;
        if (builtIn != null) {
            List<Node> taken = Arrays.stream(root.inputs)
                    .filter(input ->
                            !input.op.isConstant() && !List.of(builtIn.inputs).contains(input))
                    .toList();
            rival = cost(root) + taken.stream().mapToDouble(this::cost).sum() - cost(builtIn);
            if (best == null || best.saving <= rival + ROUNDING) {
                reserved.addAll(taken);
            }
        }
        return best == null || best.saving <= rival + ROUNDING ? root : replace(root, best);
    }

    /** Whether a node is a load that its user has taken in. It must be removed, since a volatile one never counts as dead. */
    boolean isSunk(Node node) {
        return sunk.contains(node);
    }

    private double cost(Node node) {
        boolean expands = node.op.isArithmetic() && node.op != Op.SELECT && !machine.has(node.op);
        return DataFlow.cost(node.operandCount()) + (expands ? EXPANSION : 0);
    }

    /** Null if the match cannot be used. */
    private @Nullable Choice weigh(MachineOp operation, Node root, DagMatcher.Match match, List<Node> before) {
        Map<Node, Double> shares = new HashMap<>(Map.of(root, 1.0));
        double saving = -DataFlow.cost(match.inputs().length);
        Node access = null;
        List<Node> inputs = List.of(match.inputs());
        for (Node node : match.inner().stream()
                .sorted(Comparator.comparingInt(each -> -each.id))
                .toList()) {
            double share = node.block == root.block && !inputs.contains(node) ? shares.getOrDefault(node, 0.0) : 0;
            saving += share * cost(node);
            for (Node input : node.inputs) {
                shares.merge(input, share / Math.max(1, uses[input.id]), Double::sum);
            }
            if (node.access != null) {
                if (node != root && (share < 1 - ROUNDING || !canSink(node, before))) {
                    return null;
                }
                access = node;
            }
        }
        MachineOp placed = access == null
                ? operation
                : machine.inSpace(operation.name(), access.access().space());
        return placed == null
                        || (root.guarded && !machine.target.canGuard(placed.implementations(), root.guardInverted))
                ? null
                : new Choice(placed, match.inputs(), access, saving);
    }

    /** Whether a load may as well run after the given nodes. One with a guard may not, as its users need no guard. */
    private static boolean canSink(Node load, List<Node> nodes) {
        return !load.guarded
                && nodes.subList(nodes.lastIndexOf(load) + 1, nodes.size()).stream()
                        .noneMatch(node -> node.effect().isObservable());
    }

    private Node replace(Node root, Choice choice) {
        Node node = function.node(Op.MACHINE, 0, choice.operation, choice.inputs);
        node.block = root.block;
        node.line = root.line;
        node.zeros = root.zeros;
        node.signBits = root.signBits;
        node.access = choice.access == null ? null : choice.access.access;
        if (choice.access != null && choice.access != root) {
            sunk.add(choice.access);
        }
        if (root.guarded) {
            node.guardBy(root.input(root.operandCount()), root.guardInverted);
        }
        for (Node input : node.inputs) {
            uses[input.id]++;
        }
        Deque<Node> released = new ArrayDeque<>(List.of(root.inputs));
        while (!released.isEmpty()) {
            Node input = released.pop();
            if (--uses[input.id] == 0 && input.block == root.block && input.op != Op.PHI) {
                released.addAll(List.of(input.inputs));
            }
        }
        root.replaceWith(node);
        return node;
    }
}
