package convoy.backend.select;

import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.KnownBits;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.Word;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Finds the ways in which a pattern computes a node, by backtracking. Operands may be commuted, and those of sums and of
 * bitwise operations regrouped.
 */
final class DagMatcher {
    /** How many pairs of nodes one search may compare, as it is exponential. */
    private static final int MAX_COMPARISONS = 4096;

    /** A longer sum has too many orders, and must be grouped as in the pattern. */
    private static final int MAX_REGROUPED = 4;

    /** The operation's inputs, and the nodes that it stands for. */
    record Match(Node[] inputs, Set<Node> inner) {}

    private final DagPattern pattern;
    private final InstructionInfo machine;
    private final Word word;
    private final Map<Node, Node> bound = new HashMap<>();
    private final List<Node> inner = new ArrayList<>();
    private int comparisons;

    private DagMatcher(DagPattern pattern, InstructionInfo machine, Word word) {
        this.pattern = pattern;
        this.machine = machine;
        this.word = word;
    }

    static void forEachMatch(DagPattern pattern, Node node, InstructionInfo machine, Word word, Consumer<Match> found) {
        DagMatcher matcher = new DagMatcher(pattern, machine, word);
        matcher.pair(pattern.root(), node, () -> found.accept(matcher.match()));
    }

    private Match match() {
        Node[] inputs = new Node[pattern.parameters()];
        bound.forEach((part, node) -> {
            if (part.op == Op.PARAMETER) {
                inputs[(int) part.number] = node;
            }
        });
        return new Match(inputs, new HashSet<>(inner));
    }

    /** Goes on with the rest for each way in which a part of the pattern can stand for a node. */
    private void pair(Node part, Node node, Runnable rest) {
        if (++comparisons > MAX_COMPARISONS) {
            return;
        }
        if (part.isNumber() || bound.containsKey(part)) {
            if (part.isNumber() ? node.is(part.number) : node.equals(bound.get(part))) {
                rest.run();
            }
            return;
        }
        bound.put(part, node);
        if (part.op == Op.PARAMETER) {
            rest.run();
        } else {
            if (isAlike(part, node)) {
                inner.add(node);
                operands(part, node, rest);
                inner.remove(inner.size() - 1);
            }
            if (isNeedlessMask(part, node)) {
                pair(part.input(0), node, rest);
            }
        }
        bound.remove(part);
    }

    /** The code has lost a mask that would change nothing. */
    private boolean isNeedlessMask(Node part, Node node) {
        return part != pattern.root()
                && part.withNumber(Op.AND)
                && part.input(0).op == Op.PARAMETER
                && (KnownBits.maximum(node, word) & ~part.input(1).number) == 0;
    }

    private void operands(Node part, Node node, Runnable rest) {
        List<Node> nodes = List.of(node.inputs).subList(0, part.inputs.length);
        List<Node> terms = new ArrayList<>();
        if (DagPattern.merges(part.op) || part.op == Op.AND) {
            collectTerms(part, terms);
        }
        if (terms.size() > 2 && terms.size() <= MAX_REGROUPED) {
            regroup(part, terms, nodes, 0, rest);
        } else if (part.op.commutes()) {
            inAnyOrder(List.of(part.inputs), nodes, rest);
        } else {
            inOrder(part, nodes, 0, rest);
        }
    }

    private void collectTerms(Node part, List<Node> terms) {
        for (Node input : part.inputs) {
            if (input.op == part.op && !pattern.shared().contains(input)) {
                collectTerms(input, terms);
            } else {
                terms.add(input);
            }
        }
    }

    /** Replaces nodes, from the given position on, by their operands until there are as many as terms. */
    private void regroup(Node part, List<Node> terms, List<Node> nodes, int from, Runnable rest) {
        if (nodes.size() == terms.size()) {
            inAnyOrder(terms, nodes, rest);
            return;
        }
        for (int i = from; i < nodes.size(); i++) {
            if (isAlike(part, nodes.get(i))) {
                List<Node> opened = new ArrayList<>(nodes);
                inner.add(opened.remove(i));
                opened.addAll(i, List.of(nodes.get(i).inputs));
                regroup(part, terms, opened, i, rest);
                inner.remove(inner.size() - 1);
            }
        }
    }

    private void inAnyOrder(List<Node> parts, List<Node> nodes, Runnable rest) {
        if (parts.isEmpty()) {
            rest.run();
        }
        for (int i = 0; i < nodes.size(); i++) {
            List<Node> others = new ArrayList<>(nodes);
            pair(parts.get(0), others.remove(i), () -> inAnyOrder(parts.subList(1, parts.size()), others, rest));
        }
    }

    private void inOrder(Node part, List<Node> nodes, int index, Runnable rest) {
        if (index == nodes.size()) {
            rest.run();
        } else {
            pair(part.input(index), nodes.get(index), () -> inOrder(part, nodes, index + 1, rest));
        }
    }

    private boolean isAlike(Node part, Node node) {
        if (part.inputs.length != node.operandCount() || node.resolved() != node) {
            return false;
        }
        if (node.op == Op.LOAD || node.op == Op.STORE) {
            MachineOp access = machine.find(node);
            return part.op == Op.MACHINE
                    && access != null
                    && access.name().equals(part.detail(MachineOp.class).name());
        }
        if (node.guarded) {
            return false;
        }
        if (part.op == Op.MACHINE) {
            return node.op == Op.MACHINE
                    && node.detail(MachineOp.class).equals(part.detail())
                    && !node.effect().isObservable();
        }
        return (part.op == node.op && part.number == node.number)
                || (DagPattern.merges(part.op)
                        && DagPattern.merges(node.op)
                        && word.unsigned(~node.input(0).zeros & ~node.input(1).zeros) == 0);
    }
}
