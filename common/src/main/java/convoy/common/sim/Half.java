package convoy.common.sim;

/** IEEE 754 half precision, which Java 17 lacks. */
final class Half {
    private static final int SIGN = 0x8000;
    private static final int INFINITY = 0x7C00;
    private static final int NAN = 0x7E00;

    private Half() {}

    static double toDouble(long bits) {
        int exponent = (int) (bits >> 10) & 0x1F;
        int fraction = (int) bits & 0x3FF;
        double magnitude;
        if (exponent == 0x1F) {
            magnitude = fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
        } else {
            magnitude = Math.scalb((double) (exponent == 0 ? fraction : fraction | 0x400), Math.max(exponent, 1) - 25);
        }
        return (bits & SIGN) == 0 ? magnitude : -magnitude;
    }

    static long fromFloat(float value) {
        int sign = Float.floatToRawIntBits(value) >>> 16 & SIGN;
        if (Float.isNaN(value)) {
            return sign | NAN;
        }
        int exponent = Math.max(Math.getExponent(value), -14);
        if (exponent > 15) {
            return sign | INFINITY;
        }
        // The leading bit, and any carry out of the rounding, add themselves to the exponent field.
        int significand = (int) Math.rint(Math.scalb((double) Math.abs(value), 10 - exponent));
        return sign | (((exponent + 14) << 10) + significand);
    }
}
