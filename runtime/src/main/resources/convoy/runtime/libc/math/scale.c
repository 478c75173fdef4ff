/* Taking numbers apart and putting them together. */
#include "common.h"
#include <limits.h>

real __convoy_assemble(bits sign, bits significand, int exponent) {
    enum { EXTRA = WIDTH - 1 - PRECISION };
    const bits lead = UNIT << EXTRA, half = (bits)1 << (EXTRA - 1);
    for (; significand < lead; exponent--) significand <<= 1;
    exponent += EXTRA;
    if (exponent < LOWEST_EXPONENT - WIDTH) return from_bits(sign);
    for (; significand >= 2 * lead || exponent < LOWEST_EXPONENT; exponent++) significand = significand >> 1 | (significand & 1);
    bits rounded = (significand + half - 1 + (significand >> EXTRA & 1)) >> EXTRA;
    int field = exponent - LOWEST_EXPONENT;
    if (field + (int)(rounded >> FRACTION_BITS) > 2 * BIAS) return from_bits(sign | INFINITE);
    return from_bits(sign | (((bits)field << FRACTION_BITS) + rounded));
}

SHARED real ldexp(real x, int exponent) {
    if (is_special(x)) return x;
    unsigned field = size_of(x) >> FRACTION_BITS;
    if (field && field + exponent - 1 < 2 * BIAS) return from_bits(bits_of(x) + ((bits)exponent << FRACTION_BITS));
    enum { FAR = 4 * BIAS };
    unpacked parts = unpack(x);
    parts.exponent += exponent > FAR ? FAR : exponent < -FAR ? -FAR : exponent;
    return range_checked(__convoy_assemble(bits_of(x) & SIGN, parts.significand, parts.exponent));
}

real scalbn(real x, int exponent) { return ldexp(x, exponent); }

real scalbln(real x, long exponent) {
    return ldexp(x, exponent > INT_MAX ? INT_MAX : exponent < INT_MIN ? INT_MIN : exponent);
}

SHARED real frexp(real x, int *exponent) {
    *exponent = 0;
    if (is_special(x)) return x;
    unpacked parts = unpack(x);
    *exponent = parts.exponent + PRECISION;
    return with_sign_of(x, from_bits(bits_of(0.5f) | (parts.significand & FRACTION)));
}

SHARED int ilogb(real x) {
    if (is_special(x)) return errno = EDOM, size_of(x) ? INT_MAX : FP_ILOGB0;
    return unpack(x).exponent + FRACTION_BITS;
}

SHARED real logb(real x) {
    if (is_special(x)) return size_of(x) ? absolute(x) : -INFINITY;
    return ilogb(x);
}

real nextafter(real x, real toward) {
    if (is_nan(x) || is_nan(toward)) return NAN;
    if (x == toward) return toward;
    if (!size_of(x)) return with_sign_of(toward, from_bits(1));
    real next = from_bits(bits_of(x) + ((x < toward) != is_negative(x) ? 1 : -1));
    return size_of(next) < UNIT || !is_finite(next) ? range_error(next) : next;
}
