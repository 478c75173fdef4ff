#include "pair.h"

/* (e^r - 1 - r) / r^2 */
static const double SERIES[] = {
    1 / 2.0, 1 / 6.0, 1 / 24.0, 1 / 120.0, 1 / 720.0, 1 / 5040.0, 1 / 40320.0,
#if __DBL_MANT_DIG__ > 24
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
    double multiple = *power = x.high * LOG2_E.high + with_sign_of(x.high, 0.5);
    pair r = exact_sum(x.high - multiple * LN_2_SHORT, x.low - multiple * LN_2_REST);
    pair head = ordered_sum(1, r.high);
    return ordered_sum(head.high, head.low + (r.low * head.high + r.high * r.high * POLYNOMIAL(r.high, SERIES)));
}

/* e^(x * logarithm_of_base) */
SHARED static double raise_base(double x, pair logarithm_of_base) {
    if (!is_finite(x)) return x < 0 ? 0 : x;
    return rounded_exponential(is_below(x, FAR + 1) ? multiply(single(x), logarithm_of_base) : single(x));
}

SHARED double exp(double x) { return is_finite(x) ? rounded_exponential(single(x)) : x < 0 ? 0 : x; }

double exp2(double x) { return raise_base(x, LN_2); }

double exp10(double x) { return raise_base(x, LN_10); }

SHARED double expm1(double x) {
    if (is_below(x, -2)) return size_of(x) ? x + x * x * POLYNOMIAL(x, SERIES) : x;
    if (!is_below(x, 6)) return x < 0 ? -1 : exp(x);
    int power;
    pair near_one = exponential(single(x), &power);
    return add(scaled(near_one, power_of_two(power)), single(-1)).high;
}

FLOAT_FORM(exp)
FLOAT_FORM(exp2)
FLOAT_FORM(exp10)
FLOAT_FORM(expm1)
