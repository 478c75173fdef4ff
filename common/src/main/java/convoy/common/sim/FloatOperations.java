package convoy.common.sim;

import static convoy.common.sim.IntegerOperations.bit;
import static convoy.common.sim.IntegerOperations.unsigned;
import static java.util.Objects.requireNonNull;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The base floating-point operations. All precisions compute in double and round once more, which gives the correctly
 * rounded result for the basic operations. Conversions to integers that overflow give what x86 gives.
 */
final class FloatOperations {
    private enum Format {
        HALF,
        SINGLE,
        DOUBLE;

        double decode(long bits) {
            if (this == DOUBLE) {
                return Double.longBitsToDouble(bits);
            }
            return this == SINGLE ? Float.intBitsToFloat((int) bits) : Half.toDouble(bits);
        }

        long encode(double value) {
            if (this == DOUBLE) {
                return Double.doubleToRawLongBits(value);
            }
            return this == SINGLE ? unsigned(Float.floatToRawIntBits((float) value)) : Half.fromFloat((float) value);
        }

        /**
         * Java leaves open which NaN an operation gives, and its interpreter and compilers differ. This is x86's rule:
         * the first operand that is one, made quiet, or else the negative one without a payload.
         */
        long result(double value, long a, long b) {
            if (!Double.isNaN(value)) {
                return encode(value);
            }
            double first = Double.isNaN(decode(a)) ? decode(a) : decode(b);
            long bits = Double.isNaN(first) ? Double.doubleToRawLongBits(first) : Long.MIN_VALUE;
            return encode(Double.longBitsToDouble(bits | 0x7FF8_0000_0000_0000L));
        }

        long signBit() {
            return this == DOUBLE ? Long.MIN_VALUE : this == SINGLE ? 1L << 31 : 1L << 15;
        }
    }

    private static final Pattern FOLLOWS_PORT_WIDTH = Pattern.compile("add|sub|mul|div|neg|abs|(eq|ne|gt|ge|lt|le)u?");

    private FloatOperations() {}

    /** Some single-precision operations work on doubles when {@code portWidth} is 64. */
    static @Nullable Computation named(String name, int portWidth) {
        if (name.startsWith("c")) {
            return conversion(name);
        }
        String stem = name.substring(0, name.length() - 1);
        return switch (name.charAt(name.length() - 1)) {
            case 'h' -> arithmetic(stem, Format.HALF);
            case 'd' -> arithmetic(stem, Format.DOUBLE);
            case 'f' ->
                arithmetic(
                        stem,
                        portWidth == 64 && FOLLOWS_PORT_WIDTH.matcher(stem).matches() ? Format.DOUBLE : Format.SINGLE);
            default -> null;
        };
    }

    private static @Nullable Computation arithmetic(String stem, Format f) {
        return switch (stem) {
            case "add" -> (a, b, c) -> f.result(f.decode(a) + f.decode(b), a, b);
            case "sub" -> (a, b, c) -> f.result(f.decode(a) - f.decode(b), a, b);
            case "mul" -> (a, b, c) -> f.result(f.decode(a) * f.decode(b), a, b);
            case "div" -> (a, b, c) -> f.result(f.decode(a) / f.decode(b), a, b);
            case "mac", "msu" -> {
                Computation product = requireNonNull(arithmetic("mul", f));
                Computation sum = requireNonNull(arithmetic(stem.equals("mac") ? "add" : "sub", f));
                yield (a, b, c) -> sum.apply(a, product.apply(b, c, 0), 0);
            }
            case "square" -> (a, b, c) -> f.result(f.decode(a) * f.decode(a), a, a);
            case "sqrt" -> (a, b, c) -> f.result(Math.sqrt(f.decode(a)), a, a);
            case "invsqrt" -> (a, b, c) -> f.result(1 / Math.sqrt(f.decode(a)), a, a);
            case "neg" -> (a, b, c) -> a ^ f.signBit();
            case "abs" -> (a, b, c) -> f.decode(a) < 0 ? a ^ f.signBit() : a;
            case "min" -> (a, b, c) -> f.decode(a) < f.decode(b) ? a : b;
            case "max" -> (a, b, c) -> f.decode(a) > f.decode(b) ? a : b;
            default -> comparison(stem, f);
        };
    }

    private static @Nullable Computation comparison(String stem, Format f) {
        return switch (stem) {
            case "eq" -> (a, b, c) -> bit(f.decode(a) == f.decode(b));
            case "ne" -> (a, b, c) -> bit(f.decode(a) < f.decode(b) || f.decode(a) > f.decode(b));
            case "gt" -> (a, b, c) -> bit(f.decode(a) > f.decode(b));
            case "ge" -> (a, b, c) -> bit(f.decode(a) >= f.decode(b));
            case "lt" -> (a, b, c) -> bit(f.decode(a) < f.decode(b));
            case "le" -> (a, b, c) -> bit(f.decode(a) <= f.decode(b));
            case "ord" -> (a, b, c) -> bit(!Double.isNaN(f.decode(a)) && !Double.isNaN(f.decode(b)));
            case "equ" -> negation("ne", f);
            case "neu" -> negation("eq", f);
            case "gtu" -> negation("le", f);
            case "geu" -> negation("lt", f);
            case "ltu" -> negation("ge", f);
            case "leu" -> negation("gt", f);
            case "uord" -> negation("ord", f);
            default -> null;
        };
    }

    private static Computation negation(String stem, Format format) {
        Computation ordered = requireNonNull(comparison(stem, format));
        return (a, b, c) -> ordered.apply(a, b, c) ^ 1;
    }

    private static @Nullable Computation conversion(String name) {
        return switch (name) {
            case "cif" -> (a, b, c) -> Format.SINGLE.encode((int) a);
            case "cifu" -> (a, b, c) -> Format.SINGLE.encode((double) unsigned(a));
            case "cih" -> (a, b, c) -> Format.HALF.encode((int) a);
            case "cihu" -> (a, b, c) -> Format.HALF.encode((double) unsigned(a));
            case "csh" -> (a, b, c) -> Format.HALF.encode((short) a);
            case "cshu" -> (a, b, c) -> Format.HALF.encode((char) a);
            case "cld" -> (a, b, c) -> Format.DOUBLE.encode((double) a);
            case "cldu" -> (a, b, c) -> Format.DOUBLE.encode(a >= 0 ? (double) a : 2 * (double) (a >>> 1 | (a & 1)));
            case "cfi" -> (a, b, c) -> toInt(Format.SINGLE.decode(a));
            case "cfiu" -> (a, b, c) -> toLong(Format.SINGLE.decode(a));
            case "chi" -> (a, b, c) -> toInt(Format.HALF.decode(a));
            case "chiu" -> (a, b, c) -> toLong(Format.HALF.decode(a));
            case "chs" ->
                (a, b, c) -> Math.max(Short.MIN_VALUE, Math.min(Short.MAX_VALUE, toInt(Format.HALF.decode(a))));
            case "chsu" -> (a, b, c) -> Math.max(0, toInt(Format.HALF.decode(a)));
            case "cdl" -> (a, b, c) -> toLong(Format.DOUBLE.decode(a));
            case "cdlu" -> (a, b, c) -> toUnsignedLong(Format.DOUBLE.decode(a));
            case "cfd" -> between(Format.SINGLE, Format.DOUBLE);
            case "cdf" -> between(Format.DOUBLE, Format.SINGLE);
            case "cfh" -> between(Format.SINGLE, Format.HALF);
            case "chf" -> between(Format.HALF, Format.SINGLE);
            default -> null;
        };
    }

    private static Computation between(Format from, Format to) {
        return (a, b, c) -> to.encode(from.decode(a));
    }

    private static int toInt(double value) {
        return Math.abs(value) < 0x1p31 ? (int) value : Integer.MIN_VALUE;
    }

    private static long toLong(double value) {
        return Math.abs(value) < 0x1p63 ? (long) value : Long.MIN_VALUE;
    }

    private static long toUnsignedLong(double value) {
        return value >= 0x1p63 ? toLong(value - 0x1p63) ^ Long.MIN_VALUE : toLong(value);
    }
}
