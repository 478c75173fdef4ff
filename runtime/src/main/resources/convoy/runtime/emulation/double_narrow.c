/* Conversions between double precision and the narrower formats. */
#define WIDTH 64
#include "float_format.h"

enum { SINGLE_FRACTION_BITS = 23, SINGLE_BIAS = 127, SINGLE_INFINITE = 0x7f800000, SINGLE_QUIET = 0x400000 };
#define WIDENING (FRACTION_BITS - SINGLE_FRACTION_BITS)

bits __extendsfdf2(u32 single) {
    u32 size = single & 0x7fffffff;
    bits sign = (bits)(single ^ size) << 32, widened = (bits)size << WIDENING;
    if (UNLIKELY(size >= SINGLE_INFINITE)) return sign | INFINITE | widened | (size > SINGLE_INFINITE ? QUIET : 0);
    if (LIKELY(widened >= UNIT)) return sign | (widened + (BIAS - SINGLE_BIAS) * UNIT);
    return size ? sign | round_any(widened << EXTRA_BITS, BIAS - SINGLE_BIAS + 1) : sign;
}

/* Rounds to a format with fewer bits, and gives the magnitude. */
INLINE u32 narrowed(bits x, int fraction_bits, int bias) {
    u32 infinite = (u32)(2 * bias + 1) << fraction_bits;
    int dropped = FRACTION_BITS - fraction_bits;
    if (UNLIKELY(is_nan(x))) return infinite | (u32)(((x & FRACTION) | QUIET) >> dropped);
    int exponent = (int)(absolute(x) >> FRACTION_BITS) - (BIAS - bias);
    if (UNLIKELY(exponent > 2 * bias)) return infinite;
    if (UNLIKELY(exponent < -fraction_bits)) return 0;
    u32 working = align(significand(x), (dropped - EXTRA_BITS) * UNIT);
    ROLLED for (; exponent < 1; exponent++) working = halve_sticky(working);
    return ((u32)(exponent - 1) << fraction_bits) + (u32)rounded(working);
}

u32 __truncdfsf2(bits x) { return (x & SIGN ? 0x80000000 : 0) | narrowed(x, SINGLE_FRACTION_BITS, SINGLE_BIAS); }

u32 __truncdfhf2(bits x) { return (x & SIGN ? 0x8000 : 0) | narrowed(x, 10, 15); }
