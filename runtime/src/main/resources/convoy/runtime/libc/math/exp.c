#include "pair.h"

/* (e^r - 1 - r) / r^2 */
static const real EXPONENTIAL[] = {
    1 / 2.0, 1 / 6.0, 1 / 24.0, 1 / 120.0, 1 / 720.0, 1 / 5040.0, 1 / 40320.0,
#if !SINGLE_PRECISION
    1 / 362880.0, 1 / 3628800.0, 1 / 39916800.0, 1 / 479001600.0, 1 / 6227020800.0, 1 / 87178291200.0,
#endif
};

/* e^x overflows or vanishes well before |x| = 2^FAR. */
enum { FAR = BY_PRECISION(8, 11) };

SHARED pair exponential(pair x, int *power) {
    if (!is_below(x.high, FAR)) {
        *power = is_negative(x.high) ? -4 * BIAS : 4 * BIAS;
        return single(1);
    }
    /* x = power * ln 2 + r, with |r| at most about ln 2 / 2. */
    real multiple = *power = x.high * LOG2_E.high + with_sign_of(x.high, 0.5f);
    pair r = exact_sum(x.high - multiple * LN_2_SHORT, x.low - multiple * LN_2_REST);
    pair head = ordered_sum(1, r.high);
    return ordered_sum(head.high, head.low + (r.low * head.high + r.high * r.high * POLYNOMIAL(r.high, EXPONENTIAL)));
}

/* e^(x * logarithm_of_base) */
SHARED static real raise_base(real x, pair logarithm_of_base) {
    if (!is_finite(x)) return x < 0 ? 0 : x;
    return rounded_exponential(is_below(x, FAR + 1) ? multiply(single(x), logarithm_of_base) : single(x));
}

SHARED real exp(real x) { return is_finite(x) ? rounded_exponential(single(x)) : x < 0 ? 0 : x; }

real exp2(real x) { return raise_base(x, LN_2); }

real exp10(real x) { return raise_base(x, LN_10); }

SHARED real expm1(real x) {
    if (is_below(x, -2)) return size_of(x) ? x + x * x * POLYNOMIAL(x, EXPONENTIAL) : x;
    if (!is_below(x, 6)) return x < 0 ? -1 : exp(x);
    int power;
    pair near_one = exponential(single(x), &power);
    return add(scaled(near_one, power_of_two(power)), single(-1)).high;
}
