package convoy.backend.select;

import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.KnownBits;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.Word;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Multiplication and division, with the shortcuts that constants allow. */
final class Products {
    /** A divider that takes longer than this is slower than multiplying by the reciprocal. */
    private static final int SLOW_DIVIDER = 12;

    /** More shifts and additions are longer than a call of the multiplication routine. */
    private static final int MAX_TERMS_FOR_SIZE = 2;

    private final Legalizer build;

    Products(Legalizer build) {
        this.build = build;
    }

    Node multiply(Node a, Node b) {
        InstructionInfo machine = build.machine;
        MachineOp accumulate = machine.named(machine.names.word("mac"));
        if (b.isNumber() && prefersShifts(b.number, machine.has(Op.MUL) ? machine.of(Op.MUL) : accumulate)) {
            return byShifts(a, b.number);
        }
        if (machine.has(Op.MUL)) {
            return build.direct(Op.MUL, a, b);
        }
        return accumulate != null ? build.machine(accumulate, build.number(0), a, b) : build.emulate("mul", a, b);
    }

    private boolean prefersShifts(long factor, @Nullable MachineOp multiplier) {
        InstructionInfo machine = build.machine;
        int terms = Long.bitCount(build.word.unsigned(factor ^ (3 * factor)) >>> 1);
        if (multiplier == null) {
            return !build.forSize || terms <= MAX_TERMS_FOR_SIZE || build.isEmulating();
        }
        return !build.forSize
                && terms == 2
                && (factor & 1) == 1
                && machine.has(Op.SHL)
                && machine.of(Op.SHL).latency() + machine.of(Op.ADD).latency() < multiplier.latency();
    }

    /** Horner's rule over the factor's signed binary digits, which shifts by no more than its length in all. */
    private Node byShifts(Node value, long factor) {
        if (factor == 0 || factor == 1 || factor == -1) {
            return build.make(Op.MUL, value, factor);
        }
        if ((factor & 1) == 0) {
            int zeros = Long.numberOfTrailingZeros(factor);
            return build.make(Op.SHL, byShifts(value, factor >> zeros), zeros);
        }
        boolean subtract = (factor & 3) == 3 && factor != 3;
        Node rest = byShifts(value, build.word.wrap(subtract ? factor + 1 : factor - 1));
        return build.make(subtract ? Op.SUB : Op.ADD, rest, value);
    }

    /** The high word of a product from four products of half words. */
    Node multiplyHigh(Node a, Node b) {
        int half = build.word.bits() / 2;
        Node lowA = build.extend(a, half, false);
        Node lowB = build.extend(b, half, false);
        Node highA = build.make(Op.SHRU, a, half);
        Node highB = build.make(Op.SHRU, b, half);
        Node first = build.make(
                Op.ADD, build.make(Op.MUL, highA, lowB), build.make(Op.SHRU, build.make(Op.MUL, lowA, lowB), half));
        Node second = build.make(Op.ADD, build.make(Op.MUL, lowA, highB), build.extend(first, half, false));
        Node carries = build.make(Op.ADD, build.make(Op.SHRU, first, half), build.make(Op.SHRU, second, half));
        return build.make(Op.ADD, build.make(Op.MUL, highA, highB), carries);
    }

    Node divide(Op op, Node a, Node b) {
        InstructionInfo machine = build.machine;
        boolean signed = op == Op.DIV || op == Op.MOD;
        boolean remainder = op == Op.MOD || op == Op.MODU;
        Op quotient = signed ? Op.DIV : Op.DIVU;
        if (machine.has(op) && (build.forSize || !b.isNumber() || machine.of(op).latency() <= SLOW_DIVIDER)) {
            return build.direct(op, a, b);
        }
        Node byConstant = b.isNumber() && b.number != 0 ? quotientByConstant(signed, a, b.number) : null;
        if (byConstant != null || (remainder && !machine.has(op) && machine.has(quotient) && machine.has(Op.MUL))) {
            Node whole = byConstant != null ? byConstant : build.make(quotient, a, b);
            return remainder ? build.make(Op.SUB, a, build.make(Op.MUL, whole, b)) : whole;
        }
        return machine.has(op)
                ? build.direct(op, a, b)
                : build.emulate((signed ? "" : "u") + (remainder ? "mod" : "div"), a, b);
    }

    private @Nullable Node quotientByConstant(boolean signed, Node value, long divisor) {
        Word word = build.word;
        long magnitude = word.unsigned(signed && divisor < 0 ? -divisor : divisor);
        Node quotient;
        if (signed && Word.isPowerOfTwo(magnitude)) {
            Node bias = build.make(Op.AND, build.make(Op.SHR, value, word.bits() - 1L), magnitude - 1);
            quotient = build.make(Op.SHR, build.make(Op.ADD, value, bias), Long.numberOfTrailingZeros(magnitude));
        } else if (build.forSize || !build.machine.has(Op.MUL)) {
            return null;
        } else if (signed) {
            Node sign = build.make(Op.SHR, value, word.bits() - 1L);
            Node absolute = build.make(Op.SUB, build.make(Op.XOR, value, sign), sign);
            BigInteger largest = BigInteger.ONE.shiftLeft(word.bits() - value.signBits);
            quotient = build.make(Op.SUB, build.make(Op.XOR, byReciprocal(absolute, largest, magnitude), sign), sign);
        } else {
            quotient = byReciprocal(value, word.big(KnownBits.maximum(value, word)), magnitude);
        }
        return signed && divisor < 0 ? build.negate(quotient) : quotient;
    }

    /**
     * Unsigned division as a multiplication by {@code m = ceil(2^s / d)} and a shift by {@code s}. That is exact as
     * long as the rounding error of {@code m}, times the largest dividend, stays below {@code 2^s}.
     */
    private Node byReciprocal(Node value, BigInteger largest, long divisor) {
        int bits = build.word.bits();
        BigInteger d = build.word.big(divisor);
        for (int shift = 0; ; shift++) {
            BigInteger scale = BigInteger.ONE.shiftLeft(shift);
            BigInteger factor = scale.add(d).subtract(BigInteger.ONE).divide(d);
            if (factor.multiply(d).subtract(scale).multiply(largest).compareTo(scale) >= 0) {
                continue;
            }
            if (shift < bits && factor.multiply(largest).bitLength() <= bits) {
                return build.make(Op.SHRU, build.make(Op.MUL, value, factor.longValue()), shift);
            }
            if (shift >= bits) {
                Node high = build.make(Op.MULHU, value, factor.longValue());
                if (factor.bitLength() <= bits) {
                    return build.make(Op.SHRU, high, shift - (long) bits);
                }
                // The factor has one bit too many, so the value is added back in a way that cannot overflow.
                Node half = build.make(Op.SHRU, build.make(Op.SUB, value, high), 1);
                return build.make(Op.SHRU, build.make(Op.ADD, half, high), shift - bits - 1L);
            }
        }
    }
}
