package convoy.common.sim;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The base integer operations. Only the low 32 bits of a 32-bit operation's result have meaning. */
final class IntegerOperations {
    private static final Pattern FIXED_SHIFT = Pattern.compile("(shl|shr|shru)(\\d+)_(32|64)");

    private IntegerOperations() {}

    /** Right shifts depend on {@code firstWidth}, the width of the port that holds the first input. */
    static @Nullable Computation named(String name, int firstWidth) {
        Matcher shift = FIXED_SHIFT.matcher(name);
        if (shift.matches()) {
            int count = Integer.parseInt(shift.group(2));
            int spare = 64 - Integer.parseInt(shift.group(3));
            return switch (shift.group(1)) {
                case "shl" -> (a, b, c) -> a << count;
                case "shr" -> (a, b, c) -> a << spare >> spare >> count;
                default -> (a, b, c) -> a << spare >>> spare >>> count;
            };
        }
        int limit = Math.min(firstWidth, 64);
        return name.endsWith("64") ? wide(name.substring(0, name.length() - 2), limit) : narrow(name, limit);
    }

    private static @Nullable Computation narrow(String name, int shiftLimit) {
        return switch (name) {
            case "mulhi" -> (a, b, c) -> ((long) (int) a * (int) b) >> 32;
            case "mulhiu" -> (a, b, c) -> (unsigned(a) * unsigned(b)) >>> 32;
            case "mulhisu" -> (a, b, c) -> ((int) a * unsigned(b)) >> 32;
            case "div" -> (a, b, c) -> (int) a / divisor(signed(b));
            case "mod" -> (a, b, c) -> (int) a % divisor(signed(b));
            case "divu" -> (a, b, c) -> unsigned(a) / divisor(unsigned(b));
            case "modu" -> (a, b, c) -> unsigned(a) % divisor(unsigned(b));
            case "rem" -> (a, b, c) -> (long) Math.IEEEremainder((int) a, (double) divisor(signed(b)));
            case "remu" -> (a, b, c) -> (long) Math.IEEEremainder((double) unsigned(a), (double) divisor(unsigned(b)));
            case "abs" -> (a, b, c) -> Math.abs((int) a);
            case "min" -> (a, b, c) -> Math.min((int) a, (int) b);
            case "max" -> (a, b, c) -> Math.max((int) a, (int) b);
            case "minu" -> (a, b, c) -> Math.min(unsigned(a), unsigned(b));
            case "maxu" -> (a, b, c) -> Math.max(unsigned(a), unsigned(b));
            case "eq" -> (a, b, c) -> bit((int) a == (int) b);
            case "ne" -> (a, b, c) -> bit((int) a != (int) b);
            case "gt" -> (a, b, c) -> bit((int) a > (int) b);
            case "ge" -> (a, b, c) -> bit((int) a >= (int) b);
            case "lt" -> (a, b, c) -> bit((int) a < (int) b);
            case "le" -> (a, b, c) -> bit((int) a <= (int) b);
            case "gtu" -> (a, b, c) -> bit(unsigned(a) > unsigned(b));
            case "geu" -> (a, b, c) -> bit(unsigned(a) >= unsigned(b));
            case "ltu" -> (a, b, c) -> bit(unsigned(a) < unsigned(b));
            case "leu" -> (a, b, c) -> bit(unsigned(a) <= unsigned(b));
            case "shl" -> (a, b, c) -> a << (b & 31);
            case "shr" -> (a, b, c) -> (int) b > shiftLimit ? 0 : (int) a >> (b & 31);
            case "shru" -> (a, b, c) -> unsigned(b) > shiftLimit ? 0 : unsigned(a) >>> (b & 31);
            case "rotl" -> (a, b, c) -> Integer.rotateLeft((int) a, (int) b);
            case "rotr" -> (a, b, c) -> Integer.rotateRight((int) a, (int) b);
            case "truncwh" -> (a, b, c) -> a & 0xFFFF;
            case "lmbd" -> (a, b, c) -> leadingBitsBefore((int) a, (int) b);
            case "sxbw", "sxqw", "sxhw" -> anyWidth(name.substring(0, 3));
            default -> anyWidth(name);
        };
    }

    private static @Nullable Computation wide(String name, int shiftLimit) {
        return switch (name) {
            case "div" -> (a, b, c) -> a / divisor(b);
            case "mod" -> (a, b, c) -> a % divisor(b);
            case "divu" -> (a, b, c) -> Long.divideUnsigned(a, divisor(b));
            case "modu" -> (a, b, c) -> Long.remainderUnsigned(a, divisor(b));
            case "abs" -> (a, b, c) -> Math.abs(a);
            case "min" -> (a, b, c) -> Math.min(a, b);
            case "max" -> (a, b, c) -> Math.max(a, b);
            case "minu" -> (a, b, c) -> Long.compareUnsigned(a, b) < 0 ? a : b;
            case "maxu" -> (a, b, c) -> Long.compareUnsigned(a, b) > 0 ? a : b;
            case "eq" -> (a, b, c) -> bit(a == b);
            case "ne" -> (a, b, c) -> bit(a != b);
            case "gt" -> (a, b, c) -> bit(a > b);
            case "ge" -> (a, b, c) -> bit(a >= b);
            case "lt" -> (a, b, c) -> bit(a < b);
            case "le" -> (a, b, c) -> bit(a <= b);
            case "gtu" -> (a, b, c) -> bit(Long.compareUnsigned(a, b) > 0);
            case "geu" -> (a, b, c) -> bit(Long.compareUnsigned(a, b) >= 0);
            case "ltu" -> (a, b, c) -> bit(Long.compareUnsigned(a, b) < 0);
            case "leu" -> (a, b, c) -> bit(Long.compareUnsigned(a, b) <= 0);
            case "shl" -> (a, b, c) -> a << b;
            case "shr" -> (a, b, c) -> b > shiftLimit ? 0 : a >> b;
            case "shru" -> (a, b, c) -> Long.compareUnsigned(b, 64) > 0 ? 0 : a >>> b;
            case "rotl" -> (a, b, c) -> Long.rotateLeft(a, (int) b);
            case "rotr" -> (a, b, c) -> Long.rotateRight(a, (int) b);
            case "sxw" -> (a, b, c) -> (int) a;
            case "zxw" -> (a, b, c) -> unsigned(a);
            default -> anyWidth(name);
        };
    }

    /** Operations whose low result bits do not depend on the high input bits. */
    private static @Nullable Computation anyWidth(String name) {
        return switch (name) {
            case "add" -> (a, b, c) -> a + b;
            case "sub" -> (a, b, c) -> a - b;
            case "mul" -> (a, b, c) -> a * b;
            case "mac" -> (a, b, c) -> a + b * c;
            case "shl1add" -> (a, b, c) -> (a << 1) + b;
            case "shl2add" -> (a, b, c) -> (a << 2) + b;
            case "shl3add" -> (a, b, c) -> (a << 3) + b;
            case "neg" -> (a, b, c) -> -a;
            case "not" -> (a, b, c) -> ~a;
            case "and" -> (a, b, c) -> a & b;
            case "andn" -> (a, b, c) -> a & ~b;
            case "ior" -> (a, b, c) -> a | b;
            case "xor" -> (a, b, c) -> a ^ b;
            case "select" -> (a, b, c) -> (c & 1) != 0 ? a : b;
            case "sxb" -> (a, b, c) -> -(a & 1);
            case "sxq" -> (a, b, c) -> (byte) a;
            case "sxh" -> (a, b, c) -> (short) a;
            default -> null;
        };
    }

    private static long leadingBitsBefore(int word, int bit) {
        if (bit != 0 && bit != 1) {
            throw new Fault("the second operand of lmbd must be 0 or 1");
        }
        return bit == 1 && word == 0 ? 33 : Integer.numberOfLeadingZeros(bit == 1 ? word : ~word);
    }

    private static long divisor(long value) {
        if (value == 0) {
            throw Fault.ofDivision("division by zero");
        }
        return value;
    }

    static long unsigned(long value) {
        return value & 0xFFFF_FFFFL;
    }

    static long bit(boolean condition) {
        return condition ? 1 : 0;
    }

    private static long signed(long word) {
        return (int) word;
    }
}
