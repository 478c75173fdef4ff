package convoy.backend.optimize;

import convoy.backend.analysis.Loop;
import convoy.backend.analysis.Loops;
import convoy.backend.mir.Block;
import convoy.backend.mir.Builder;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Tree-height reduction. In a block that waits for its latencies, a sum or other associative expression on the critical
 * path is rebuilt so that the operands which come first are combined first, as in Huffman's algorithm, and the last
 * passes through one operation only. A select that waits for its condition takes the rest into its arms.
 *
 * <p>Requires legal nodes, and makes only operations that the expression had.
 */
public final class ReduceHeight {
    /** A longer sum is bound by the units, and would hold many registers if it were balanced. */
    private static final int MAX_OPERANDS = 24;

    /** When a value is ready that does not change in the loop: before anything else, since it will be hoisted. */
    private static final int INVARIANT = -100;

    /** An operand of an expression, and the cycle in which it is ready. */
    private record Operand(Node node, boolean subtracted, int ready) {}

    private final Builder build;
    private final CostModel costModel;
    private final Block block;
    private final Loop loop;
    private final int[] uses;
    private final Map<Node, Integer> ready = new HashMap<>();

    /** The nodes whose only user continues their expression. */
    private final Set<Node> inner = new HashSet<>();

    /** How many operations the block has time for while it waits. */
    private double spare;

    private ReduceHeight(Builder build, CostModel costModel, Block block, Loop loop, int[] uses) {
        this.build = build.in(block);
        this.costModel = costModel;
        this.block = block;
        this.loop = loop;
        this.uses = uses;
    }

    public static void run(MirFunction function, Builder build, CostModel costModel) {
        Loops loops = new Loops(function);
        int[] uses = function.countUses();
        boolean changed = false;
        for (Block block : function.blocks) {
            changed |= !block.interleaved && new ReduceHeight(build, costModel, block, loops.of(block), uses).run();
        }
        if (changed) {
            function.tidy();
            LoopInvariantCodeMotion.hoist(function);
        }
    }

    private boolean run() {
        block.forEachNode(Node::resolveInputs);
        Map<Node, Integer> heights = heights();
        int length = heights.values().stream().mapToInt(Integer::intValue).max().orElse(0);
        spare = length * costModel.width - costModel.size(block.nodes);
        if (spare <= 0) {
            return false;
        }
        // What the old block waited for, before anything changes.
        block.nodes.forEach(this::time);
        Set<Node> critical = new HashSet<>();
        for (Node node : block.nodes) {
            int start = readyAt(node) - costModel.latency(node);
            if (start + heights.getOrDefault(node, 0) >= length - costModel.latency(node)) {
                critical.add(node);
            }
            for (Node input : node.inputs) {
                if (continues(node, input) && isPrivate(input)) {
                    inner.add(input);
                }
            }
        }
        List<Node> old = block.nodes;
        block.nodes = new ArrayList<>(old.size());
        boolean changed = false;
        for (Node node : old) {
            node.resolveInputs();
            time(node);
            build.setLine(node.line);
            Node faster =
                    critical.contains(node) && family(node) != null && !inner.contains(node) ? rebuild(node) : null;
            if (faster == null || faster == node) {
                block.nodes.add(node);
            } else {
                node.replaceWith(faster);
                changed = true;
            }
        }
        return changed;
    }

    /** For each node, the cycles from its start to the end of the block. */
    private Map<Node, Integer> heights() {
        Map<Node, Integer> below = new HashMap<>();
        if (block.end.op == Op.BRANCH) {
            below.put(block.end.input(0), costModel.guardLatency());
        }
        Map<Node, Integer> heights = new HashMap<>();
        for (int i = block.nodes.size() - 1; i >= 0; i--) {
            Node node = block.nodes.get(i);
            int height = below.getOrDefault(node, 0) + costModel.latency(node);
            heights.put(node, height);
            for (Node input : node.inputs) {
                below.merge(input, height, Math::max);
            }
        }
        return heights;
    }

    private Node time(Node node) {
        if (node.block == block && node.op != Op.PHI) {
            int start = INVARIANT;
            for (Node input : node.inputs) {
                start = Math.max(start, readyAt(input));
            }
            ready.put(
                    node,
                    start == INVARIANT && node.op.isArithmetic()
                            ? start
                            : Math.max(start, 0) + costModel.latency(node));
        }
        return node;
    }

    private int readyAt(Node node) {
        boolean invariant = node.op.isConstant() || (loop.parent != null && !loop.defines(node));
        return invariant ? INVARIANT : ready.getOrDefault(node, 0);
    }

    /** The associative operation that a node is an instance of. */
    private static @Nullable Op family(Node node) {
        return node.guarded
                ? null
                : switch (node.op) {
                    case ADD, SUB -> Op.ADD;
                    case AND, OR, XOR -> node.op;
                    default -> null;
                };
    }

    private boolean continues(Node user, Node input) {
        return input.block == block && family(input) != null && family(input) == family(user);
    }

    private boolean isPrivate(Node node) {
        return node.block == block && node.id < uses.length && uses[node.id] == 1;
    }

    private @Nullable Node rebuild(Node root) {
        List<Operand> operands = new ArrayList<>();
        open(root, false, operands);
        // A part that others use too is computed a second time if that is what the expression waits for.
        Operand last = Collections.max(operands, Comparator.comparingInt(Operand::ready));
        boolean duplicates = spare >= 1 && continues(root, last.node);
        if (duplicates) {
            operands.remove(last);
            open(last.node, last.subtracted, operands);
        }
        operands.sort(Comparator.comparingInt(Operand::ready));
        if (operands.size() > MAX_OPERANDS) {
            return null;
        }
        int latency = costModel.latency(root);
        BinaryOperator<Operand> dry =
                (a, b) -> new Operand(a.node, false, b.ready == INVARIANT ? INVARIANT : b.ready + latency);
        BinaryOperator<Operand> real = (a, b) -> combine(root, a, b);
        Operand select = operands.get(operands.size() - 1);
        List<Operand> rest = operands.subList(0, operands.size() - 1);
        if (spare >= 1 && select.node.op == Op.SELECT && isPrivate(select.node)) {
            int arms = Math.max(readyAt(select.node.input(1)), readyAt(select.node.input(2)));
            if (Math.max(arms, reduce(rest, dry).ready) + latency <= readyAt(select.node.input(0))) {
                spare--;
                Operand others = reduce(rest, real);
                Node[] sums = new Node[2];
                for (int i = 0; i < sums.length; i++) {
                    sums[i] =
                            combine(root, others, new Operand(select.node.input(i + 1), select.subtracted, arms)).node;
                }
                return time(build.select(select.node.input(0), sums[0], sums[1]));
            }
        }
        if (reduce(operands, dry).ready >= readyAt(root)) {
            return null;
        }
        spare -= duplicates ? 1 : 0;
        return reduce(operands, real).node;
    }

    private void open(Node node, boolean subtracted, List<Operand> operands) {
        for (int i = 0; i < 2; i++) {
            Node input = node.input(i).resolved();
            boolean sign = subtracted != (node.op == Op.SUB && i == 1);
            if (inner.contains(input) && operands.size() <= MAX_OPERANDS) {
                open(input, sign, operands);
            } else {
                operands.add(new Operand(input, sign, readyAt(input)));
            }
        }
    }

    /** Combines the two earliest of the sorted operands until one is left. */
    private static Operand reduce(List<Operand> sorted, BinaryOperator<Operand> combiner) {
        List<Operand> left = new ArrayList<>(sorted);
        while (left.size() > 1) {
            Operand both = combiner.apply(left.remove(0), left.remove(0));
            left.add(
                    (int) left.stream().filter(each -> each.ready <= both.ready).count(), both);
        }
        return left.get(0);
    }

    /** Two subtracted operands give a sum that is subtracted in turn. The expression's first operand never is. */
    private Operand combine(Node root, Operand a, Operand b) {
        Node node = a.subtracted == b.subtracted
                ? build.make(root.op == Op.SUB ? Op.ADD : root.op, a.node, b.node)
                : a.subtracted ? build.make(Op.SUB, b.node, a.node) : build.make(Op.SUB, a.node, b.node);
        return new Operand(time(node), a.subtracted && b.subtracted, readyAt(node));
    }
}
