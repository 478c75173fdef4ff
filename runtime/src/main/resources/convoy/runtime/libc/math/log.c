/* Logarithms, from ln m = 2 atanh s = 2 (s + s^3/3 + s^5/5 + ...) with s = (m - 1) / (m + 1). */
#include "pair.h"

/* (atanh s - s - s^3/3) / s^5, in s^2 */
static const real LOGARITHM[] = {
    1 / 5.0, 1 / 7.0, 1 / 9.0, 1 / 11.0, 1 / 13.0,
#if !SINGLE_PRECISION
    1 / 15.0, 1 / 17.0, 1 / 19.0, 1 / 21.0, 1 / 23.0, 1 / 25.0,
#endif
};

/* x = m * 2^*power, with m between the square roots of 1/2 and 2. */
static inline real near_one(real x, int *power) {
    unpacked parts = unpack(x);
    bits fraction = parts.significand & FRACTION;
    int halved = fraction > (bits_of((real)M_SQRT2) & FRACTION);
    *power = parts.exponent + FRACTION_BITS + halved;
    return from_bits(bits_of(halved ? 0.5f : 1) | fraction);
}

SHARED pair logarithm(pair x) {
    int power;
    real m = near_one(x.high, &power);
    pair s = divide(single(m - 1), exact_sum(m, 1)), square = multiply(s, s);
    pair factor = add(ONE_THIRD, single(square.high * POLYNOMIAL(square.high, LOGARITHM)));
    pair sum = add(scaled(add(s, multiply(multiply(square, s), factor)), 2), (pair){power * LN_2_SHORT, power * LN_2_REST});
    if (!size_of(x.low)) return sum;
    real excess = x.low / x.high;
    return add(sum, (pair){excess, -0.5f * excess * excess});
}

static inline int is_ordinary(real x) { return !is_special(x) && !is_negative(x); }

SHARED static real special_logarithm(real x) { return !size_of(x) ? range_error(-INFINITY) : x < 0 ? domain_error() : x; }

/* Several times faster than `logarithm`: with f = m - 1, which is exact, 2s = f - sf, and only the small terms are rounded. */
SHARED real log(real x) {
    if (!is_ordinary(x)) return special_logarithm(x);
    int power;
    real f = near_one(x, &power) - 1, s = f / (f + 2), square = s * s;
    real tail = 2 * square * (ONE_THIRD.high + square * POLYNOMIAL(square, LOGARITHM));
    pair head = ordered_sum(power * LN_2_SHORT, f);
    return head.high + (head.low + power * LN_2_REST - s * (f - tail));
}

SHARED real log2(real x) { return is_ordinary(x) ? multiply(logarithm(single(x)), LOG2_E).high : special_logarithm(x); }

SHARED real log10(real x) { return is_ordinary(x) ? multiply(logarithm(single(x)), LOG10_E).high : special_logarithm(x); }

SHARED real log1p(real x) {
    if (is_below(x, -PRECISION - 1)) return x;
    return is_ordinary(x + 1) ? logarithm(exact_sum(x, 1)).high : special_logarithm(x + 1);
}
