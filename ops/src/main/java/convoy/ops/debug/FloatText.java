package convoy.ops.debug;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Locale;

/** Writes the bits of an IEEE number as decimal text. */
final class FloatText {
    private static final int HALF_EXPONENT_BITS = 5;
    private static final int QUAD_EXPONENT_BITS = 15;

    /** Enough to tell all numbers of the format apart. */
    private static final MathContext HALF_DIGITS = new MathContext(5);

    private static final MathContext QUAD_DIGITS = new MathContext(36);

    private FloatText() {}

    static String of(BigInteger bits, long bytes, String typeName) {
        return switch ((int) bytes) {
            case Float.BYTES -> inC(Float.toString(Float.intBitsToFloat(bits.intValue())));
            case Double.BYTES -> inC(Double.toString(Double.longBitsToDouble(bits.longValue())));
            case Short.BYTES ->
                typeName.equals("__bf16")
                        ? of(bits.shiftLeft(Short.SIZE), Float.BYTES, "float")
                        : decode(bits, Short.SIZE, HALF_EXPONENT_BITS, HALF_DIGITS);
            case 2 * Double.BYTES -> decode(bits, 2 * Double.SIZE, QUAD_EXPONENT_BITS, QUAD_DIGITS);
            default -> throw new Unavailable("the format of " + typeName + " is not known");
        };
    }

    private static String inC(String java) {
        return java.replace("Infinity", "inf").toLowerCase(Locale.ROOT);
    }

    /** For the formats that Java lacks. */
    private static String decode(BigInteger bits, int width, int exponentBits, MathContext digits) {
        String sign = bits.testBit(width - 1) ? "-" : "";
        int fractionBits = width - 1 - exponentBits;
        int highest = (1 << exponentBits) - 1;
        int exponent = bits.shiftRight(fractionBits).intValue() & highest;
        BigInteger fraction = bits.mod(BigInteger.ONE.shiftLeft(fractionBits));
        if (exponent == highest) {
            return fraction.signum() == 0 ? sign + "inf" : "nan";
        }
        BigDecimal significand = new BigDecimal(exponent == 0 ? fraction : fraction.setBit(fractionBits));
        int power = Math.max(exponent, 1) - highest / 2 - fractionBits;
        BigDecimal scale = BigDecimal.valueOf(2).pow(Math.abs(power));
        BigDecimal value = power < 0 ? significand.divide(scale, digits) : significand.multiply(scale, digits);
        BigDecimal shortest = value.stripTrailingZeros();
        boolean whole = shortest.scale() <= 0 && shortest.precision() - shortest.scale() <= digits.getPrecision();
        return sign + (whole ? shortest.toPlainString() + ".0" : inC(shortest.toString()));
    }
}
