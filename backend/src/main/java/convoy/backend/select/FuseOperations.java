package convoy.backend.select;

import convoy.backend.mir.Block;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.Word;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Replaces small groups of legal nodes by the one operation that does them all. Nothing is simplified after this. */
public final class FuseOperations {
    private final MirFunction function;
    private final InstructionInfo machine;
    private final int[] uses;

    private FuseOperations(MirFunction function, InstructionInfo machine, int[] uses) {
        this.function = function;
        this.machine = machine;
        this.uses = uses;
    }

    public static void run(MirFunction function, InstructionInfo machine, Branches branches) {
        FuseOperations fusion = new FuseOperations(function, machine, function.countUses());
        for (Block block : function.blocks) {
            block.nodes.replaceAll(fusion::fused);
        }
        function.tidy();
        // A guard looks at the lowest bit alone.
        function.forEachNode(node -> {
            int index = node.guarded
                    ? node.inputs.length - 1
                    : node.op == Op.SELECT || (node.op == Op.BRANCH && branches.useGuardRegisters()) ? 0 : -1;
            if (index >= 0
                    && node.input(index).op == Op.AND
                    && node.input(index).input(1).is(1)) {
                node.inputs[index] = node.input(index).input(0);
            }
        });
        function.tidy();
    }

    /** What this pass would put in a node's place, if anything. */
    static @Nullable Node preview(MirFunction function, InstructionInfo machine, int[] uses, Node node) {
        return new FuseOperations(function, machine, uses).combination(node);
    }

    private @Nullable Node combination(Node node) {
        return node.op == Op.LOAD || node.op == Op.STORE
                ? indexedAccess(node)
                : node.op.isArithmetic() && !node.guarded && node.inputs.length == 2 ? arithmetic(node) : null;
    }

    private Node fused(Node node) {
        Node fused = combination(node);
        if (fused == null) {
            return node;
        }
        fused.block = node.block;
        fused.line = node.line;
        node.replaceWith(fused);
        return fused;
    }

    private @Nullable Node arithmetic(Node node) {
        Node a = node.input(0);
        Node b = node.input(1);
        return switch (node.op) {
            case ADD, AND -> {
                Node first = withInner(node, a, b);
                yield first != null ? first : withInner(node, b, a);
            }
            case SUB -> a.is(0) ? word("neg", b) : null;
            case XOR -> b.is(-1) ? word("not", a) : b.is(1) && isPrivate(a, node) ? opposite(a) : null;
            default -> null;
        };
    }

    private @Nullable Node withInner(Node node, Node inner, Node other) {
        if (node.op == Op.AND && other.is(Word.ones(function.word.bits() / 2))) {
            return make(machine.named(function.word.bits() == Long.SIZE ? "zxw64" : "truncwh"), inner);
        }
        if (!isPrivate(inner, node)) {
            return null;
        }
        if (node.op == Op.AND) {
            return inner.op == Op.XOR && inner.input(1).is(-1) ? word("andn", other, inner.input(0)) : null;
        }
        if (inner.op == Op.MUL) {
            return word("mac", other, inner.input(0), inner.input(1));
        }
        return inner.withNumber(Op.SHL) && inner.input(1).number <= 3
                ? word("shl" + inner.input(1).number + "add", inner.input(0), other)
                : null;
    }

    private @Nullable Node opposite(Node comparison) {
        return switch (comparison.op) {
            case EQ -> word("ne", comparison.inputs);
            case GT -> make(machine.comparison("le", "ge"), comparison.inputs);
            case GTU -> make(machine.comparison("leu", "geu"), comparison.inputs);
            default -> null;
        };
    }

    private @Nullable Node indexedAccess(Node node) {
        Node address = node.input(0);
        if (address.op != Op.ADD || !isPrivate(address, node)) {
            return null;
        }
        Node[] inputs = Stream.concat(
                        Arrays.stream(address.inputs),
                        Arrays.stream(node.inputs).skip(1))
                .toArray(Node[]::new);
        Node fused = make(
                machine.inSpace("a" + machine.of(node).name(), node.access().space()), inputs);
        if (fused != null) {
            fused.access = node.access;
            fused.guarded = node.guarded;
            fused.guardInverted = node.guardInverted;
        }
        return fused == null
                        || (node.guarded
                                && !machine.target.canGuard(machine.of(fused).implementations(), node.guardInverted))
                ? null
                : fused;
    }

    /** Whether a node is computed only for its user, and as often. */
    private boolean isPrivate(Node inner, Node user) {
        return inner.block == user.block
                && inner.id < uses.length
                && uses[inner.id] == 1
                && !inner.guarded
                && inner.resolved() == inner;
    }

    private @Nullable Node word(String name, Node... inputs) {
        return make(machine.named(machine.names.word(name)), inputs);
    }

    private @Nullable Node make(@Nullable MachineOp operation, Node... inputs) {
        return operation == null ? null : function.node(Op.MACHINE, 0, operation, inputs.clone());
    }
}
