/* Double precision, and its conversions to and from single precision. */
#include "emulation.h"

typedef u64 bits;
typedef i64 sbits;
#define MODE df
#define FRACTION_BITS 52
#include "float_format.h"

/* 53 by 53 bits from halves of 32; the working significand is the product without its low 49 bits. */
INLINE bits multiply_significands(bits a, bits b) {
    bits a_low = (u32)a, a_high = a >> 32, b_low = (u32)b, b_high = b >> 32;
    bits low = a_low * b_low;
    bits middle = a_low * b_high + a_high * b_low + (low >> 32);
    return ((a_high * b_high << 15) + (middle >> 17)) | (((u32)low | (u32)middle << 15) != 0);
}

#include "float_arithmetic.h"

#define INTEGER_MODE si
#define SIGNED i32
#define UNSIGNED u32
#include "float_integers.h"

#define INTEGER_MODE di
#define SIGNED i64
#define UNSIGNED u64
#include "float_integers.h"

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
