package convoy.backend.optimize;

import static java.util.Objects.requireNonNull;

import convoy.backend.analysis.Aliases;
import convoy.backend.analysis.Loop;
import convoy.backend.analysis.Loops;
import convoy.backend.mir.Block;
import convoy.backend.mir.Builder;
import convoy.backend.mir.Effect;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.KnownBits;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Replaces a branch around short arms by guards and selects, where that is likely to be faster. */
public final class IfConversion {
    /** In operations. No machine hides a longer arm, and each is measured anew as arms are merged. */
    private static final int MAX_ARM = 40;

    /** A loop of at most so many blocks has about two conditions, and may well become one block. */
    private static final int TIGHT_LOOP_BLOCKS = 8;

    /** How much more a branch costs in such a loop, where it prevents pipelining. */
    private static final double TIGHT_LOOP_PENALTY = 1.6;

    /** A select in operations: two moves, of which one is often needless. */
    private static final double GUARDED_SELECT_SIZE = 0.7;

    /** Without guards it is a mask and two logical operations. */
    private static final double MASKED_SELECT_SIZE = 3;

    /** The part of a branch's latency that even the narrowest machine cannot fill. */
    private static final double IDLE_WHEN_NARROW = 0.35;

    /** How much more of it stays idle for each operation that the machine can run in a cycle. */
    private static final double IDLE_PER_WIDTH = 0.5;

    /** The cycles that a join costs, because it ends a superblock. */
    private static final int JOIN_CYCLES = 2;

    private final Builder build;
    private final InstructionInfo machine;
    private final CostModel costModel;
    private final boolean forSize;

    private IfConversion(Builder build, CostModel costModel, boolean forSize) {
        this.build = build;
        this.machine = costModel.machine;
        this.costModel = costModel;
        this.forSize = forSize;
    }

    public static void run(MirFunction function, Supplier<Builder> builders, CostModel costModel, boolean forSize) {
        for (boolean changed = true; changed; ) {
            changed = false;
            IfConversion conversion = new IfConversion(builders.get(), costModel, forSize);
            Loops loops = new Loops(function);
            for (int i = function.blocks.size() - 1; i >= 0; i--) {
                Block head = function.blocks.get(i);
                Loop loop = loops.of(head);
                // A small inner loop that becomes one block can be pipelined.
                changed |= conversion.convert(
                        head,
                        loop != loops.root
                                && loop.children.isEmpty()
                                && loop.blocks.size() <= TIGHT_LOOP_BLOCKS
                                && !loop.hasCall());
            }
            if (changed) {
                function.tidy();
                SimplifyCfg.simplify(function);
            }
        }
    }

    private boolean convert(Block head, boolean inTightLoop) {
        if (head.end.op != Op.BRANCH || head.successors.size() != 2 || (head.predecessors.isEmpty() && head.id != 0)) {
            return false;
        }
        Block first = head.successors.get(0);
        Block second = head.successors.get(1);
        Block join = isArm(first)
                        && (first.successors.get(0) == second
                                || !isArm(second)
                                || first.successors.get(0) == second.successors.get(0))
                ? first.successors.get(0)
                : first;
        if (join == head || !leadsTo(first, join) || !leadsTo(second, join)) {
            return false;
        }
        List<Node> ifTrue = first == join ? List.of() : first.nodes;
        List<Node> ifFalse = second == join ? List.of() : second.nodes;
        Block fromTrue = first == join ? head : first;
        Block fromFalse = second == join ? head : second;
        long selects = join.phis.stream()
                .filter(phi -> join.incoming(phi, fromTrue) != join.incoming(phi, fromFalse))
                .count();
        if (!canFlatten(ifTrue, false)
                || !canFlatten(ifFalse, true)
                || !pays(head, ifTrue, ifFalse, selects, inTightLoop, join.predecessors.size() == 2)) {
            return false;
        }
        Node condition = head.end.input(0).resolved();
        build.in(head);
        flatten(ifTrue, condition, false);
        flatten(ifFalse, condition, true);
        Map<Node, Node> merged = new HashMap<>();
        join.phis.forEach(phi ->
                merged.put(phi, build.select(condition, join.incoming(phi, fromTrue), join.incoming(phi, fromFalse))));
        for (Block from : List.of(fromTrue, fromFalse)) {
            join.removePredecessor(from);
            from.successors.clear();
        }
        for (Block arm : List.of(first, second)) {
            arm.predecessors.removeIf(predecessor -> arm != join);
        }
        head.successors.clear();
        head.successors.add(join);
        build.end(Op.JUMP, List.of());
        join.addPredecessor(head, phi -> requireNonNull(merged.get(phi)));
        SimplifyCfg.absorbSuccessor(head);
        return true;
    }

    private static boolean isArm(Block block) {
        return block.predecessors.size() == 1 && block.end.op == Op.JUMP && block.phis.isEmpty();
    }

    private static boolean leadsTo(Block block, Block join) {
        return block == join || (isArm(block) && block.successors.get(0) == join);
    }

    private boolean canFlatten(List<Node> arm, boolean inverted) {
        for (Node node : arm) {
            node.resolveInputs();
            if (!node.op.isArithmetic() && node.access == null && node.op != Op.MACHINE && node.op != Op.RESULT) {
                return false;
            }
            MachineOp operation = machine.find(node);
            if (costModel.becomesCall(node)
                    || (needsGuard(node)
                            && (operation == null
                                    || !machine.target.canGuard(
                                            operation.implementations(), inverted && !node.guarded)))) {
                return false;
            }
        }
        return costModel.size(arm) <= MAX_ARM;
    }

    private boolean needsGuard(Node node) {
        return node.effect() != Effect.NONE
                && !(node.op == Op.LOAD && !node.guarded && Aliases.isValid(node, build.word));
    }

    private boolean pays(
            Block head,
            List<Node> ifTrue,
            List<Node> ifFalse,
            long selects,
            boolean inTightLoop,
            boolean joinDisappears) {
        double selectSize = machine.hasGuardedMoves() ? GUARDED_SELECT_SIZE : MASKED_SELECT_SIZE;
        int jumps = ifTrue.isEmpty() || ifFalse.isEmpty() ? 1 : 2;
        if (forSize) {
            return selects * selectSize / costModel.width <= jumps * (costModel.branchLatency() + 1);
        }
        double chance = head.chanceOf(head.successors.get(0));
        double lengthTrue = Math.max(costModel.size(ifTrue) / costModel.width, costModel.latency(ifTrue));
        double lengthFalse = Math.max(costModel.size(ifFalse) / costModel.width, costModel.latency(ifFalse));
        // A narrow machine can fill its delay slots; a wide one mostly waits.
        double overhead = costModel.branchLatency() * Math.min(1, IDLE_WHEN_NARROW + IDLE_PER_WIDTH * costModel.width)
                + (joinDisappears ? JOIN_CYCLES : 0)
                + (jumps - 1);
        double branching =
                chance * lengthTrue + (1 - chance) * lengthFalse + overhead * (inTightLoop ? TIGHT_LOOP_PENALTY : 1);
        double work = (costModel.size(ifTrue) + costModel.size(ifFalse) + selects * selectSize) / costModel.width;
        double waiting = Math.max(flatLatency(ifTrue), flatLatency(ifFalse));
        return Math.max(work, inTightLoop ? 0 : waiting) <= branching;
    }

    /** An arm that needs a guard waits for the condition as a jump would. */
    private int flatLatency(List<Node> arm) {
        return costModel.latency(arm) + (arm.stream().anyMatch(this::needsGuard) ? costModel.guardLatency() : 0);
    }

    private void flatten(List<Node> arm, Node condition, boolean inverted) {
        // What was known of a value no longer holds once it may come from a squashed operation.
        boolean garbage = false;
        for (Node node : arm) {
            node.resolveInputs();
            if (needsGuard(node)) {
                garbage = true;
                if (node.guarded) {
                    Node inner = node.input(node.inputs.length - 1);
                    node.guardBy(
                            build.make(
                                    Op.AND,
                                    inverted ? build.not(condition) : condition,
                                    node.guardInverted ? build.not(inner) : inner),
                            false);
                } else {
                    node.guardBy(condition, inverted);
                }
            }
            if (garbage) {
                node.zeros = 0;
                node.signBits = 1;
                KnownBits.derive(node, build.word);
            }
            build.append(node);
        }
    }
}
