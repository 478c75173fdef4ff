/* x * y + z with one rounding, in integers of twice a real's width. */
#include "common.h"

typedef struct {
    bits high, low;
    int exponent; /* of the last bit of `high` */
} wide;

static inline void double_up(wide *w) {
    w->high = w->high << 1 | w->low >> (WIDTH - 1);
    w->low <<= 1;
    w->exponent--;
}

static inline void accumulate(wide *sum, bits high, bits low) {
    sum->low += low;
    sum->high += high + (sum->low < low);
}

/* Brings the leading one of a nonzero number just below the two top bits, unless it is higher already. */
SHARED static void normalize(wide *w) {
    while (w->high < SIGN >> 2) double_up(w);
}

static inline wide exact_product(unpacked x, unpacked y) {
    wide product = {0, 0, x.exponent + y.exponent + WIDTH + PRECISION};
#pragma clang loop unroll(disable)
    for (bits bit = UNIT; bit; bit >>= 1) {
        double_up(&product);
        if (y.significand & bit) accumulate(&product, 0, x.significand);
    }
    return product;
}

SHARED real fma(real x, real y, real z) {
    if (is_special(x) || is_special(y)) return x * y + z;
    if (!is_finite(z)) return z;
    if (!size_of(z)) return x * y;
    unpacked addend = unpack(z);
    wide large = exact_product(unpack(x), unpack(y)), small = {addend.significand, 0, addend.exponent};
    normalize(&large);
    normalize(&small);
    bits sign = (bits_of(x) ^ bits_of(y)) & SIGN, subtracts = sign ^ (bits_of(z) & SIGN);
    if (small.exponent > large.exponent || (small.exponent == large.exponent && small.high > large.high)) {
        wide held = large;
        large = small;
        small = held;
        sign ^= subtracts;
    }
    for (int gap = large.exponent - small.exponent; gap && (small.high || small.low > 1); gap--) {
        small.low = small.high << (WIDTH - 1) | small.low >> 1 | (small.low & 1);
        small.high >>= 1;
    }
    if (subtracts) accumulate(&large, ~small.high + !small.low, -small.low);
    else accumulate(&large, small.high, small.low);
    if (!large.high && !large.low) return 0;
    normalize(&large);
    return __convoy_assemble(sign, large.high | (large.low != 0), large.exponent);
}
