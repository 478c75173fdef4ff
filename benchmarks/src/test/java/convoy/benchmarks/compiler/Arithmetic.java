package convoy.benchmarks.compiler;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One operation that a machine may lack, as a C expression in {@code a} and {@code b} and as Java on their bits. The
 * expressions steer clear of what C leaves undefined.
 */
record Arithmetic(Kind operands, Kind result, String inC, LongBinaryOperator inJava) {
    static final List<Arithmetic> ALL = Stream.of(
                    integers(Kind.I32, "int32_t", 32),
                    integers(Kind.I64, "int64_t", 64),
                    reals(Kind.F32, "float"),
                    reals(Kind.F64, "double"))
            .flatMap(List::stream)
            .toList();

    enum Kind {
        I32("(int32_t)", "(uint32_t)"),
        I64("(int64_t)", "(uint64_t)"),
        F32("single_of", "bits_of_single"),
        F64("double_of", "bits_of_double");

        final String fromBits;
        final String toBits;

        Kind(String fromBits, String toBits) {
            this.fromBits = fromBits;
            this.toBits = toBits;
        }

        /** Sign-extends an integer, and makes all NaNs equal. */
        long canonical(long bits) {
            return this == I32 ? (int) bits : this == I64 ? bits : bitsOf(real(bits));
        }

        long unsigned(long bits) {
            return this == I32 ? bits & 0xffff_ffffL : bits;
        }

        double real(long bits) {
            return this == F32 ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
        }

        long bitsOf(Number value) {
            return this == F32
                    ? Float.floatToIntBits(value.floatValue())
                    : Double.doubleToLongBits(value.doubleValue());
        }
    }

    boolean isBinary() {
        return Pattern.compile("\\bb\\b").matcher(inC).find();
    }

    private static List<Arithmetic> integers(Kind kind, String type, int width) {
        String unsigned = "(u" + type + ")a";
        String count = "(b & " + (width - 1) + ")";
        String overflows = "b == -1 && a == INT" + width + "_MIN";
        return List.of(
                signed(kind, unsigned + " * b", (a, b) -> a * b),
                signed(kind, "!b || " + overflows + " ? a : a / b", (a, b) -> b == 0 ? a : a / b),
                signed(kind, "!b || " + overflows + " ? 0 : a % b", (a, b) -> b == 0 ? 0 : a % b),
                signed(kind, "a >> " + count, (a, b) -> a >> (b & (width - 1))),
                unsigned(kind, "b ? " + unsigned + " / b : 0", (a, b) -> b == 0 ? 0 : Long.divideUnsigned(a, b)),
                unsigned(kind, "b ? " + unsigned + " % b : 0", (a, b) -> b == 0 ? 0 : Long.remainderUnsigned(a, b)),
                unsigned(kind, unsigned + " << " + count, (a, b) -> a << (b & (width - 1))),
                unsigned(kind, unsigned + " >> " + count, (a, b) -> a >>> (b & (width - 1))));
    }

    private static Arithmetic signed(Kind kind, String inC, LongBinaryOperator inJava) {
        return new Arithmetic(kind, kind, inC, (a, b) -> inJava.applyAsLong(kind.canonical(a), kind.canonical(b)));
    }

    private static Arithmetic unsigned(Kind kind, String inC, LongBinaryOperator inJava) {
        return new Arithmetic(kind, kind, inC, (a, b) -> inJava.applyAsLong(kind.unsigned(a), kind.unsigned(b)));
    }

    private static List<Arithmetic> reals(Kind kind, String type) {
        Kind other = kind == Kind.F32 ? Kind.F64 : Kind.F32;
        List<Arithmetic> all = new ArrayList<>(List.of(
                rounded(kind, "a + b", Double::sum),
                rounded(kind, "a - b", (a, b) -> a - b),
                rounded(kind, "a * b", (a, b) -> a * b),
                rounded(kind, "a / b", (a, b) -> a / b),
                new Arithmetic(
                        kind,
                        Kind.I32,
                        "(a < b) | (a <= b) << 1 | (a == b) << 2 | (a >= b) << 3 | (a > b) << 4 | __builtin_isunordered(a, b) << 5",
                        (a, b) -> relations(kind.real(a), kind.real(b))),
                new Arithmetic(kind, other, "a", (a, b) -> other.bitsOf(kind.real(a)))));
        for (Kind integer : List.of(Kind.I32, Kind.I64)) {
            int width = integer == Kind.I32 ? 32 : 64;
            all.add(new Arithmetic(integer, kind, "(" + type + ")a", (a, b) -> kind.bitsOf(integer.canonical(a))));
            all.add(new Arithmetic(
                    integer,
                    kind,
                    "(" + type + ")(uint" + width + "_t)a",
                    (a, b) -> kind.bitsOf(new BigInteger(Long.toUnsignedString(integer.unsigned(a))))));
            all.add(truncated(
                    kind, integer, "int" + width + "_t", -Math.scalb(1.0, width - 1), Math.scalb(1.0, width - 1)));
            all.add(truncated(kind, integer, "uint" + width + "_t", 0, Math.scalb(1.0, width)));
        }
        return all;
    }

    /** A double has more than twice a float's bits, so rounding through it gives the right float too. */
    private static Arithmetic rounded(Kind kind, String inC, DoubleBinaryOperator inJava) {
        return new Arithmetic(kind, kind, inC, (a, b) -> kind.bitsOf(inJava.applyAsDouble(kind.real(a), kind.real(b))));
    }

    private static Arithmetic truncated(Kind kind, Kind integer, String type, double least, double limit) {
        String inC =
                "a >= " + Double.toHexString(least) + " && a < " + Double.toHexString(limit) + " ? (" + type + ")a : 0";
        return new Arithmetic(kind, integer, inC, (bits, b) -> {
            double a = kind.real(bits);
            return a >= least && a < limit ? new BigDecimal(a).longValue() : 0;
        });
    }

    private static int relations(double a, double b) {
        return a < b ? 0b00011 : a == b ? 0b01110 : a > b ? 0b11000 : 0b100000;
    }
}
