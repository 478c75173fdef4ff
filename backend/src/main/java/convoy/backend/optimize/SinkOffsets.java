package convoy.backend.optimize;

import static java.util.Objects.requireNonNull;

import convoy.backend.analysis.Loop;
import convoy.backend.mir.Block;
import convoy.backend.mir.Builder;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Takes back the hoisting of {@code base + 1}, {@code base + 2} and so on. In a loop that has no registers for them,
 * fetching one from the stack would cost more than adding; in one that branches, most may never be needed.
 */
public final class SinkOffsets {
    private SinkOffsets() {}

    public static void sink(MirFunction function, CostModel costModel) {
        for (Loop loop : SimplifyCfg.withPreheaders(function).innerFirst) {
            Set<Node> invariants = invariantsOf(loop);
            boolean crowded = invariants.size() + loop.header.phis.size() > costModel.registers();
            if (crowded || loop.blocks.size() > 1) {
                Map<Node, Node> anchors =
                        anchorsOf(invariants, new Builder(function).in(requireNonNull(loop.preheader())));
                if (!anchors.isEmpty()) {
                    loop.blocks.forEach(block -> recompute(function, block, anchors));
                }
            }
        }
        function.tidy();
    }

    /** The values that the loop's nodes take from outside. */
    static Set<Node> invariantsOf(Loop loop) {
        Set<Node> invariants = new LinkedHashSet<>();
        loop.blocks.forEach(block -> block.nodes.forEach(node -> Collections.addAll(invariants, node.inputs)));
        invariants.removeIf(input -> input.op.isConstant() || loop.defines(input));
        return invariants;
    }

    /** For the sums that differ from others only in their constant, a new copy of the least of them. */
    private static Map<Node, Node> anchorsOf(Set<Node> invariants, Builder preheader) {
        Map<List<Object>, List<Node>> families = new LinkedHashMap<>();
        for (Node node : invariants) {
            if (node.op == Op.ADD && !node.guarded && (node.input(1).isNumber() || node.input(1).op == Op.SYMBOL)) {
                List<Object> key = List.of(
                        node.input(0), Objects.requireNonNullElse(node.input(1).detail(), Op.CONST));
                families.computeIfAbsent(key, unused -> new ArrayList<>()).add(node);
            }
        }
        Map<Node, Node> anchors = new HashMap<>();
        for (List<Node> family : families.values()) {
            if (family.size() > 1) {
                Node least = Collections.min(family, Comparator.comparingLong(node -> node.input(1).number));
                Node anchor = preheader.append(preheader.function.copy(least, least.inputs.clone()));
                family.forEach(node -> anchors.put(node, anchor));
            }
        }
        return anchors;
    }

    private static void recompute(MirFunction function, Block block, Map<Node, Node> anchors) {
        List<Node> old = block.nodes;
        block.nodes = new ArrayList<>(old.size());
        Builder build = new Builder(function).in(block);
        Map<Node, Node> sums = new HashMap<>();
        for (Node node : old) {
            build.setLine(node.line);
            for (int i = 0; i < node.inputs.length; i++) {
                Node anchor = anchors.get(node.input(i));
                if (anchor != null) {
                    node.inputs[i] = sums.computeIfAbsent(node.input(i), sum -> from(anchor, sum, build));
                }
            }
            block.nodes.add(node);
        }
    }

    /** The builder would merge the two constants again. */
    private static Node from(Node anchor, Node sum, Builder build) {
        Node distance = build.number(sum.input(1).number - anchor.input(1).number);
        return distance.is(0) ? anchor : build.append(build.function.copy(sum, new Node[] {anchor, distance}));
    }
}
