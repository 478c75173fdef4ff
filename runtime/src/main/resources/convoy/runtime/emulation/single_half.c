/* Conversions between single precision and half precision. */
#define WIDTH 32
#include "float_format.h"

enum { HALF_FRACTION_BITS = 10, HALF_BIAS = 15, HALF_SIGN = 0x8000, HALF_INFINITE = 0x7c00, HALF_QUIET = 0x200 };
#define WIDENING (FRACTION_BITS - HALF_FRACTION_BITS)
#define REBIAS ((BIAS - HALF_BIAS) * UNIT)

/* Only the low 16 bits of the argument count. */
bits __extendhfsf2(u32 half) {
    bits sign = half & HALF_SIGN ? SIGN : 0, size = half & (HALF_SIGN - 1), widened = size << WIDENING;
    if (size >= HALF_INFINITE) return sign | INFINITE | widened | (size > HALF_INFINITE ? QUIET : 0);
    if (widened >= UNIT) return sign | (widened + REBIAS);
    return size ? sign | round_any(widened << EXTRA_BITS, BIAS - HALF_BIAS + 1) : sign;
}

u32 __truncsfhf2(bits x) {
    u32 sign = x & SIGN ? HALF_SIGN : 0;
    if (is_nan(x)) return sign | HALF_INFINITE | HALF_QUIET | (x & FRACTION) >> WIDENING;
    int exponent = (int)(absolute(x) >> FRACTION_BITS) - (BIAS - HALF_BIAS);
    if (exponent > 2 * HALF_BIAS) return sign | HALF_INFINITE;
    if (exponent < -HALF_FRACTION_BITS) return sign;
    bits working = align(significand(x), (WIDENING - EXTRA_BITS) * UNIT);
    ROLLED for (; exponent < 1; exponent++) working = halve_sticky(working);
    return sign | (((exponent - 1) << HALF_FRACTION_BITS) + rounded(working));
}
