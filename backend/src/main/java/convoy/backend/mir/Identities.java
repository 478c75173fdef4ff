package convoy.backend.mir;

import org.jspecify.annotations.Nullable;

/** Algebraic simplification. A commutative operation has its constant second. */
final class Identities {
    private final Builder build;

    Identities(Builder build) {
        this.build = build;
    }

    /** Something simpler with the same value, or null. */
    @Nullable
    Node simplify(Op op, Node[] inputs) {
        Word word = build.word;
        Node a = inputs[0];
        if (op == Op.SELECT) {
            return select(a, inputs[1], inputs[2]);
        }
        Node b = inputs[inputs.length - 1];
        if (a.isNumber() && b.isNumber() && !(op.isDivision() && b.is(0))) {
            return build.number(word.evaluate(op, a.number, b.number));
        }
        return switch (op) {
            case ADD -> add(a, b);
            case SUB -> a == b ? build.number(0) : b.isNumber() ? build.make(Op.ADD, a, -b.number) : null;
            case MUL ->
                b.is(0) ? b : isPowerOfTwo(b) ? build.make(Op.SHL, a, log(b)) : b.is(-1) ? build.negate(a) : null;
            case MULHU -> b.is(0) || b.is(1) ? build.number(0) : null;
            case DIVU -> isPowerOfTwo(b) ? build.make(Op.SHRU, a, log(b)) : null;
            case MODU -> isPowerOfTwo(b) ? build.make(Op.AND, a, b.number - 1) : null;
            case DIV -> b.is(1) ? a : b.is(-1) ? build.negate(a) : null;
            case MOD -> b.is(1) || b.is(-1) ? build.number(0) : null;
            case AND -> and(a, b);
            case OR -> b.is(0) || a == b ? a : b.is(-1) ? b : merged(op, a, b);
            case XOR -> xor(a, b);
            case SHL, SHR, SHRU, ROTL -> shift(op, a, b);
            case EQ -> equal(a, b);
            case GT -> a == b || b.is(~word.signBit()) || a.is(word.signBit()) ? build.number(0) : signTest(a, b);
            case GTU -> a == b || b.is(-1) || a.is(0) ? build.number(0) : b.is(0) && isBoolean(a) ? a : null;
            case MIN, MAX, MINU, MAXU -> a == b ? a : null;
            case SEXT -> signExtension(a, (int) b.number);
            case ABS -> KnownBits.isNonNegative(a, word) ? a : null;
            default -> null;
        };
    }

    private @Nullable Node add(Node a, Node b) {
        if (!b.isNumber()) {
            return b.op == Op.SYMBOL && a.withNumber(Op.ADD) && canOffset(b, a.input(1).number)
                    ? build.make(Op.ADD, a.input(0), offset(b, a.input(1).number))
                    : null;
        }
        if (b.number == 0) {
            return a;
        }
        if (canOffset(a, b.number)) {
            return offset(a, b.number);
        }
        if (a.op == Op.ADD && canOffset(a.input(1), b.number) && build.mayCombine()) {
            return build.make(Op.ADD, a.input(0), offset(a.input(1), b.number));
        }
        return merged(Op.ADD, a, b);
    }

    /** An address that leaves its object could outgrow the code model, so it is computed at run time. */
    private static boolean canOffset(Node base, long offset) {
        long total = base.number + offset;
        return base.op == Op.FRAME
                || (base.op == Op.SYMBOL
                        && total >= 0
                        && total <= base.detail(GlobalSymbol.class).size());
    }

    private Node offset(Node base, long offset) {
        return build.function.constant(base.op, base.number + offset, base.detail());
    }

    private @Nullable Node merged(Op op, Node a, Node b) {
        return b.isNumber() && a.withNumber(op) && !a.guarded && build.mayCombine()
                ? build.make(op, a.input(0), build.word.evaluate(op, a.input(1).number, b.number))
                : null;
    }

    private @Nullable Node and(Node a, Node b) {
        if (a == b) {
            return a;
        }
        if (!b.isNumber()) {
            return null;
        }
        long possible = KnownBits.maximum(a, build.word);
        if ((possible & ~b.number) == 0) {
            return a;
        }
        if ((possible & b.number) == 0) {
            return build.number(0);
        }
        Node stripped = lowBitsOf(a, Long.SIZE - Long.numberOfLeadingZeros(b.number));
        return stripped != a ? build.make(Op.AND, stripped, b) : merged(Op.AND, a, b);
    }

    /** A value with the same low bits, without the extensions that only change higher ones. */
    Node lowBitsOf(Node value, int bits) {
        Node result = value;
        while ((result.withNumber(Op.SEXT) && result.input(1).number >= bits)
                || (result.withNumber(Op.AND) && (~result.input(1).number & Word.ones(bits)) == 0)) {
            result = result.input(0);
        }
        return result;
    }

    private @Nullable Node xor(Node a, Node b) {
        if (b.is(0) || a == b) {
            return b.is(0) ? a : build.number(0);
        }
        if (b.is(1) && (a.op == Op.GT || a.op == Op.GTU) && build.mayCombine()) {
            // The extreme constants, for which this would wrap, have been folded away.
            if (a.input(1).isNumber()) {
                return build.make(a.op, build.number(a.input(1).number + 1), a.input(0));
            }
            if (a.input(0).isNumber()) {
                return build.make(a.op, a.input(1), a.input(0).number - 1);
            }
        }
        return merged(Op.XOR, a, b);
    }

    private @Nullable Node shift(Op op, Node a, Node b) {
        int bits = build.word.bits();
        if (b.is(0) || a.is(0)) {
            return a;
        }
        if (!b.isNumber()) {
            return null;
        }
        if (b.number < 0 || b.number >= bits) {
            return build.make(op, a, b.number & (bits - 1));
        }
        if (op == Op.SHR && a.signBits == bits) {
            return a;
        }
        if (op != Op.ROTL && a.withNumber(op) && build.mayCombine()) {
            long total = a.input(1).number + b.number;
            return total < bits || op == Op.SHR
                    ? build.make(op, a.input(0), Math.min(total, bits - 1))
                    : build.number(0);
        }
        Node stripped = op == Op.SHL ? lowBitsOf(a, bits - (int) b.number) : a;
        return stripped == a ? null : build.make(op, stripped, b);
    }

    private @Nullable Node equal(Node a, Node b) {
        if (a == b) {
            return build.number(1);
        }
        if (b.isNumber() && (b.number & a.zeros) != 0) {
            return build.number(0);
        }
        if (b.isNumber() && isBoolean(a) && build.mayCombine()) {
            return b.is(1) ? a : build.not(a);
        }
        return null;
    }

    /** The sign of a narrow value that is zero-extended can be had without extending it the other way. */
    private @Nullable Node signTest(Node a, Node b) {
        Node extended = a.is(0) ? b : a;
        if (!(a.is(0) || b.is(-1)) || !extended.withNumber(Op.SEXT) || extended.guarded || !build.mayCombine()) {
            return null;
        }
        Node value = extended.input(0);
        long sign = 1L << (extended.input(1).number - 1);
        if (KnownBits.maximum(value, build.word) >>> extended.input(1).number != 0) {
            return null;
        }
        return a.is(0) ? build.make(Op.GTU, value, sign - 1) : build.make(Op.GTU, build.number(sign), value);
    }

    private @Nullable Node signExtension(Node value, int bits) {
        if (value.signBits > build.word.bits() - bits) {
            return value;
        }
        Node stripped = lowBitsOf(value, bits);
        return stripped == value ? null : build.make(Op.SEXT, stripped, bits);
    }

    private @Nullable Node select(Node condition, Node ifTrue, Node ifFalse) {
        if (condition.isNumber() || ifTrue == ifFalse) {
            return condition.is(0) ? ifFalse : ifTrue;
        }
        if (condition.op == Op.XOR && condition.input(1).is(1)) {
            return build.select(condition.input(0), /* ifTrue= */ ifFalse, /* ifFalse= */ ifTrue);
        }
        if (ifFalse.is(0) && isBoolean(ifTrue)) {
            return ifTrue.is(1) ? condition : build.make(Op.AND, condition, ifTrue);
        }
        if (ifTrue.is(1) && isBoolean(ifFalse)) {
            return build.make(Op.OR, condition, ifFalse);
        }
        if (ifTrue.is(0) && ifFalse.is(1)) {
            return build.not(condition);
        }
        if (!build.mayCombine()) {
            return null;
        }
        return isDistance(condition, ifTrue, ifFalse)
                ? build.make(Op.ABS, ifTrue)
                : GuardedWrites.simplify(build, condition, ifTrue, ifFalse);
    }

    /** Whether this is {@code a > b ? a - b : b - a}, for values whose difference cannot overflow. */
    private boolean isDistance(Node condition, Node ifTrue, Node ifFalse) {
        if (condition.op != Op.GT && condition.op != Op.GTU) {
            return false;
        }
        Node a = condition.input(0);
        Node b = condition.input(1);
        boolean fits = (KnownBits.isNonNegative(a, build.word) && KnownBits.isNonNegative(b, build.word))
                || (condition.op == Op.GT && a.signBits > 1 && b.signBits > 1);
        return fits && isDifference(ifTrue, a, b) && isDifference(ifFalse, b, a);
    }

    private static boolean isDifference(Node node, Node left, Node right) {
        return node.op == Op.SUB && !node.guarded && node.input(0) == left && node.input(1) == right;
    }

    private boolean isBoolean(Node node) {
        return KnownBits.isBoolean(node, build.word);
    }

    private boolean isPowerOfTwo(Node node) {
        return node.isNumber() && Word.isPowerOfTwo(build.word.unsigned(node.number));
    }

    private static int log(Node powerOfTwo) {
        return Long.numberOfTrailingZeros(powerOfTwo.number);
    }
}
