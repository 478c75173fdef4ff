package convoy.backend.mir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Looks down a chain of selects for one whose choice is settled by the conditions above it. When guarded writes to a
 * variable cover every case, this is what frees its earlier value.
 */
public final class GuardedWrites {
    private static final int MAX_CHAIN = 8;
    private static final int MAX_CONDITION_DEPTH = 6;

    /** The truth tables of six independent conditions: one bit for each of their 64 cases. */
    private static final long[] TABLES = {
        0xAAAAAAAAAAAAAAAAL,
        0xCCCCCCCCCCCCCCCCL,
        0xF0F0F0F0F0F0F0F0L,
        0xFF00FF00FF00FF00L,
        0xFFFF0000FFFF0000L,
        0xFFFFFFFF00000000L
    };

    private final Builder build;
    private final List<Object> conditions = new ArrayList<>();
    private boolean tooManyConditions;

    private GuardedWrites(Builder build) {
        this.build = build;
    }

    /** A select with the same value and fewer inputs below it, or null. */
    static @Nullable Node simplify(Builder build, Node condition, Node ifTrue, Node ifFalse) {
        if (!isSelect(ifTrue) && !isSelect(ifFalse)) {
            return null;
        }
        GuardedWrites writes = new GuardedWrites(build);
        long holds = writes.cases(condition, 0);
        Node first = writes.within(ifTrue, holds, 0);
        Node second = writes.within(ifFalse, ~holds, 0);
        return first == ifTrue && second == ifFalse ? null : build.select(condition, first, second);
    }

    private static boolean isSelect(Node node) {
        return node.op == Op.SELECT && !node.guarded;
    }

    /** A value that equals the given one in these cases. */
    private Node within(Node value, long cases, int depth) {
        if (!isSelect(value) || depth == MAX_CHAIN) {
            return value;
        }
        value.resolveInputs();
        long holds = cases(value.input(0), 0);
        if (tooManyConditions) {
            return value;
        }
        if ((cases & holds) == 0 || (cases & ~holds) == 0) {
            return within(value.input((cases & holds) == 0 ? 2 : 1), cases, depth + 1);
        }
        Node first = within(value.input(1), cases & holds, depth + 1);
        Node second = within(value.input(2), cases & ~holds, depth + 1);
        return first == value.input(1) && second == value.input(2)
                ? value
                : build.select(value.input(0), first, second);
    }

    /** The cases in which a value's lowest bit is set. */
    private long cases(Node node, int depth) {
        if (node.isNumber()) {
            return -(node.number & 1);
        }
        if ((node.op == Op.AND || node.op == Op.OR || node.op == Op.XOR)
                && !node.guarded
                && depth < MAX_CONDITION_DEPTH) {
            long a = cases(node.input(0).resolved(), depth + 1);
            long b = cases(node.input(1).resolved(), depth + 1);
            return node.op == Op.AND ? a & b : node.op == Op.OR ? a | b : a ^ b;
        }
        // The builder negates a comparison with a number by turning it around.
        if ((node.op == Op.GT || node.op == Op.GTU) && !node.guarded) {
            Node a = node.input(0).resolved();
            Node b = node.input(1).resolved();
            if (b.isNumber()) {
                return table(List.of(node.op, a, b.number));
            }
            if (a.isNumber() && build.word.evaluate(node.op, a.number, build.word.wrap(a.number - 1)) == 1) {
                return ~table(List.of(node.op, b, build.word.wrap(a.number - 1)));
            }
        }
        return table(node);
    }

    private long table(Object condition) {
        if (!conditions.contains(condition)) {
            conditions.add(condition);
        }
        tooManyConditions |= conditions.size() > TABLES.length;
        return tooManyConditions ? 0 : TABLES[conditions.indexOf(condition)];
    }
}
