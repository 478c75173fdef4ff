package convoy.backend.mir;

import java.math.BigInteger;

/** Arithmetic on words of 32 or 64 bits, which are kept sign-extended in a {@code long}. */
public record Word(int bits) {
    public int bytes() {
        return bits / Byte.SIZE;
    }

    public long wrap(long value) {
        return bits == Long.SIZE ? value : (int) value;
    }

    public long unsigned(long value) {
        return value & ones(bits);
    }

    public long signBit() {
        return -1L << (bits - 1);
    }

    /** A mask of the low {@code count} bits. */
    public static long ones(int count) {
        return count >= Long.SIZE ? -1 : ~(-1L << count);
    }

    public static boolean isPowerOfTwo(long value) {
        return Long.bitCount(value) == 1;
    }

    public int leadingOnes(long mask) {
        return Math.min(bits, Long.numberOfLeadingZeros(~(mask << (Long.SIZE - bits))));
    }

    /** The result of an operation on one or two words. The divisor must not be 0. */
    public long evaluate(Op op, long a, long b) {
        int distance = (int) b & (bits - 1);
        return wrap(
                switch (op) {
                    case ADD -> a + b;
                    case SUB -> a - b;
                    case MUL -> a * b;
                    case MULHU -> big(a).multiply(big(b)).shiftRight(bits).longValue();
                    case DIV -> a / b;
                    case MOD -> a % b;
                    case DIVU -> Long.divideUnsigned(unsigned(a), unsigned(b));
                    case MODU -> Long.remainderUnsigned(unsigned(a), unsigned(b));
                    case AND -> a & b;
                    case OR -> a | b;
                    case XOR -> a ^ b;
                    case SHL -> a << distance;
                    case SHR -> a >> distance;
                    case SHRU -> unsigned(a) >>> distance;
                    case ROTL -> distance == 0 ? a : a << distance | unsigned(a) >>> (bits - distance);
                    case EQ -> a == b ? 1 : 0;
                    case GT -> a > b ? 1 : 0;
                    case GTU -> Long.compareUnsigned(a, b) > 0 ? 1 : 0;
                    case MIN -> Math.min(a, b);
                    case MAX -> Math.max(a, b);
                    case MINU -> Long.compareUnsigned(a, b) < 0 ? a : b;
                    case MAXU -> Long.compareUnsigned(a, b) > 0 ? a : b;
                    case SEXT -> a << (Long.SIZE - b) >> (Long.SIZE - b);
                    case ABS -> a < 0 ? -a : a;
                    default -> throw new IllegalArgumentException(op + " is not arithmetic");
                });
    }

    /** The word as an unsigned number. */
    public BigInteger big(long value) {
        return new BigInteger(Long.toUnsignedString(unsigned(value)));
    }
}
