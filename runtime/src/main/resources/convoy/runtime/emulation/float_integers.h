/*
 * Conversions between the format of float_format.h and one width of integer. The including file defines
 * INTEGER_MODE (si or di) with its types SIGNED and UNSIGNED.
 */

#define INTEGER_WIDTH ((int)(8 * sizeof(UNSIGNED)))
#define TRUNCATED PASTE(truncated_, INTEGER_MODE, )
#define NEAREST PASTE(nearest_, INTEGER_MODE, )

/* The integer part of |x|. Out of range, which C leaves undefined, it has all bits set. */
INLINE UNSIGNED TRUNCATED(bits x) {
    int power = (int)(absolute(x) >> FRACTION_BITS) - BIAS;
    if (power < 0) return 0;
    if (UNLIKELY(power >= INTEGER_WIDTH)) return -1;
    if (INTEGER_WIDTH <= FRACTION_BITS || LIKELY(power <= FRACTION_BITS)) return significand(x) >> (FRACTION_BITS - power);
    return (UNSIGNED)significand(x) << (power - FRACTION_BITS);
}

UNSIGNED PASTE(__fixuns, MODE, INTEGER_MODE)(bits x) { return TRUNCATED(x); }

SIGNED PASTE(__fix, MODE, INTEGER_MODE)(bits x) {
    UNSIGNED size = TRUNCATED(x);
    return (sbits)x < 0 ? -size : size;
}

INLINE bits NEAREST(UNSIGNED value, bits sign) {
    if (!value) return 0;
    bits head = sign + (BIAS + FRACTION_BITS - 1) * UNIT;
    if (INTEGER_WIDTH > FRACTION_BITS && UNLIKELY(value >= 2 * UNIT)) {
        head += EXTRA_BITS * UNIT;
        ROLLED for (; value >= 2 * LEAD; head += UNIT) value = value >> 1 | (value & 1);
        ROLLED for (; value < LEAD; head -= UNIT) value += value;
        return head + rounded(value);
    }
    bits exact = value;
    ROLLED for (; exact < UNIT >> 3; head -= 4 * UNIT) exact <<= 4;
    ROLLED for (; exact < UNIT; head -= UNIT) exact += exact;
    return head + exact;
}

bits PASTE(__floatun, INTEGER_MODE, MODE)(UNSIGNED value) { return NEAREST(value, 0); }

bits PASTE(__float, INTEGER_MODE, MODE)(SIGNED value) {
    return NEAREST(value < 0 ? -(UNSIGNED)value : (UNSIGNED)value, value < 0 ? SIGN : 0);
}
