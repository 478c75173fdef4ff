package convoy.backend.mir;

import static java.util.Objects.requireNonNull;

import convoy.common.program.Move;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One operation and the word that it gives. */
public final class Node {
    static final Node[] NO_INPUTS = {};

    /** Dense within a function; {@link MirFunction#tidy} renumbers. */
    public int id;

    public final Op op;
    public Node[] inputs;

    /** A constant's value, sign-extended; otherwise as {@link Op} says. */
    public final long number;

    private final @Nullable Object detail;

    /** Null for a constant. */
    public @Nullable Block block;

    public @Nullable Access access;

    /** Whether the last input is a condition without which the node does nothing. */
    public boolean guarded;

    public boolean guardInverted;

    /** The bits that are certainly 0. */
    public long zeros;

    /** How many of the top bits are certainly equal; at least 1. */
    public int signBits = 1;

    public Move.@Nullable SourceLine line;

    /** For a loop's branch, the access groups whose members do not depend on those of another iteration. */
    public List<Integer> parallelGroups = List.of();

    /** For a branch or a computed jump, what a profile calls its edges. */
    public @Nullable SourceEdges sourceEdges;

    private @Nullable Node replacement;

    Node(int id, Op op, Node[] inputs, long number, @Nullable Object detail) {
        this.id = id;
        this.op = op;
        this.inputs = inputs;
        this.number = number;
        this.detail = detail;
    }

    public Node input(int index) {
        return inputs[index];
    }

    public <T> T detail(Class<T> type) {
        return type.cast(requireNonNull(detail));
    }

    public @Nullable Object detail() {
        return detail;
    }

    public Block block() {
        return requireNonNull(block);
    }

    public Access access() {
        return requireNonNull(access);
    }

    public boolean isNumber() {
        return op == Op.CONST;
    }

    public boolean is(long value) {
        return op == Op.CONST && number == value;
    }

    /** Whether this is the operation with a number as its second input. */
    public boolean withNumber(Op wanted) {
        return op == wanted && inputs[1].op == Op.CONST;
    }

    public Effect effect() {
        return switch (op) {
            case LOAD -> access().isVolatile() ? Effect.ORDERED : Effect.READS;
            case STORE -> access().isVolatile() ? Effect.ORDERED : Effect.WRITES;
            case MACHINE -> detail(MachineOp.class).effect();
            case CALL -> detail(Call.class).pure() ? Effect.TRAPS : Effect.ORDERED;
            case SCOPE, GET_STACK, SET_STACK, SAVE_CONTEXT -> Effect.ORDERED;
            case DIV, DIVU, MOD, MODU -> inputs[1].isNumber() && inputs[1].number > 0 ? Effect.NONE : Effect.TRAPS;
            default -> Effect.NONE;
        };
    }

    /** How many inputs the node has, not counting its guard. */
    public int operandCount() {
        return inputs.length - (guarded ? 1 : 0);
    }

    /** Makes the node conditional. */
    public void guardBy(Node condition, boolean inverted) {
        inputs = Arrays.copyOf(inputs, inputs.length + (guarded ? 0 : 1));
        inputs[inputs.length - 1] = condition;
        guarded = true;
        guardInverted = inverted;
    }

    /** Users see the change once they resolve their inputs, which {@link MirFunction#tidy} does for all. */
    public void replaceWith(Node other) {
        if (other.resolved() != this) {
            replacement = other;
        }
    }

    public Node resolved() {
        Node node = this;
        while (node.replacement != null) {
            node = node.replacement;
        }
        return node;
    }

    public void resolveInputs() {
        for (int i = 0; i < inputs.length; i++) {
            inputs[i] = inputs[i].resolved();
        }
    }

    @Override
    public String toString() {
        return op == Op.CONST ? Long.toString(number) : op.isConstant() ? detail + "+" + number : "v" + id;
    }
}
