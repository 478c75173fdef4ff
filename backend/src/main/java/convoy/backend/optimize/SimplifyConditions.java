package convoy.backend.optimize;

import convoy.backend.mir.Block;
import convoy.backend.mir.Builder;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.KnownBits;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes the negations out of combined conditions, where each would delay a jump or a guard. Of two truth values, {@code
 * a && !b} is {@code a > b}; any negation that is left moves outwards, until a branch or a guard absorbs it.
 */
public final class SimplifyConditions {
    private final Builder build;

    private SimplifyConditions(MirFunction function) {
        build = new Builder(function);
    }

    public static void run(MirFunction function, InstructionInfo machine) {
        if (!machine.has(Op.GTU)) {
            return;
        }
        SimplifyConditions pass = new SimplifyConditions(function);
        for (Block block : function.blocks) {
            List<Node> old = block.nodes;
            block.nodes = new ArrayList<>(old.size());
            pass.build.in(block);
            for (Node node : old) {
                node.resolveInputs();
                pass.build.setLine(node.line);
                Node guard = node.guarded ? node.input(node.inputs.length - 1) : null;
                if (guard != null && pass.isNegation(guard) && canInvert(node, machine)) {
                    node.guardBy(guard.input(0), !node.guardInverted);
                }
                Node simpler = node.guarded ? null : pass.simplify(node);
                if (simpler == null) {
                    block.nodes.add(node);
                } else {
                    node.replaceWith(simpler);
                }
            }
        }
        function.tidy();
        SimplifyCfg.simplify(function);
        function.blocks.forEach(block -> block.nodes.replaceAll(pass::nonZero));
        function.tidy();
    }

    /** A negation that nothing has absorbed: {@code x != 0} is {@code x > 0} without a sign. */
    private Node nonZero(Node node) {
        if (!isNegation(node)
                || node.input(0).op != Op.EQ
                || !node.input(0).input(1).is(0)) {
            return node;
        }
        Node greater = build.function.node(Op.GTU, node.input(0).inputs.clone());
        greater.block = node.block;
        greater.line = node.line;
        KnownBits.derive(greater, build.word);
        node.replaceWith(greater);
        return greater;
    }

    private static boolean canInvert(Node guarded, InstructionInfo machine) {
        MachineOp operation = machine.find(guarded);
        return operation != null && machine.target.canGuard(operation.implementations(), !guarded.guardInverted);
    }

    private @Nullable Node simplify(Node node) {
        if (node.op == Op.SELECT) {
            return select(node.input(0), node.input(1), node.input(2));
        }
        if (node.op == Op.XOR && isNegation(node) && isNegation(node.input(0))) {
            return node.input(0).input(0);
        }
        boolean combines =
                (node.op == Op.AND || node.op == Op.OR) && isBoolean(node.input(0)) && isBoolean(node.input(1));
        if (!combines || !(isNegation(node.input(0)) || isNegation(node.input(1)))) {
            return null;
        }
        return node.op == Op.AND ? both(node.input(0), node.input(1)) : either(node.input(0), node.input(1));
    }

    private @Nullable Node select(Node condition, Node ifTrue, Node ifFalse) {
        if (ifTrue.is(0) && isBoolean(ifFalse)) {
            return both(build.not(condition), ifFalse);
        }
        if (ifFalse.is(1) && isBoolean(ifTrue)) {
            return either(build.not(condition), ifTrue);
        }
        return isNegation(condition) ? build.select(condition, ifTrue, ifFalse) : null;
    }

    private Node both(Node a, Node b) {
        if (isNegation(a) && isNegation(b)) {
            return build.not(build.make(Op.OR, a.input(0), b.input(0)));
        }
        return isNegation(a)
                ? build.make(Op.GTU, b, a.input(0))
                : isNegation(b) ? build.make(Op.GTU, a, b.input(0)) : build.make(Op.AND, a, b);
    }

    private Node either(Node a, Node b) {
        if (isNegation(a) && isNegation(b)) {
            return build.not(build.make(Op.AND, a.input(0), b.input(0)));
        }
        if (isNegation(a) || isNegation(b)) {
            return build.not(isNegation(a) ? build.make(Op.GTU, a.input(0), b) : build.make(Op.GTU, b.input(0), a));
        }
        return build.make(Op.OR, a, b);
    }

    private boolean isNegation(Node node) {
        return node.op == Op.XOR && !node.guarded && node.input(1).is(1) && isBoolean(node.input(0));
    }

    private boolean isBoolean(Node node) {
        return KnownBits.isBoolean(node, build.word);
    }
}
