/* Hyperbolic functions and their inverses, straight from their definitions: pairs absorb the cancellation. */
#include "pair.h"

/* (e^|x| + sign * e^-|x|) / 2^*power */
SHARED static pair combine(real x, real sign, int *power) {
    pair rising = exponential(single(absolute(x)), power);
    if (*power > PRECISION) return rising;
    return add(rising, divide(single(sign * power_of_two(-2 * *power)), rising));
}

SHARED static real half_of(real x, real sign) {
    if (!is_finite(x)) return absolute(x);
    int power;
    real sum = combine(x, sign, &power).high;
    return ldexp(sum, power - 1);
}

real sinh(real x) { return is_tiny(x) ? x : with_sign_of(x, half_of(x, -1)); }

real cosh(real x) { return half_of(x, 1); }

SHARED real tanh(real x) {
    if (is_tiny(x) || is_nan(x)) return x;
    int power;
    return with_sign_of(x, divide(combine(x, -1, &power), combine(x, 1, &power)).high);
}

/* ln(x + sqrt(x^2 + offset)) */
SHARED static real area(real x, real offset) {
    if (!is_finite(x)) return x;
    pair side = single(x);
    if (!is_below(x, PRECISION)) return add(logarithm(side), LN_2).high;
    return logarithm(add(side, square_root(add(multiply(side, side), single(offset))))).high;
}

real asinh(real x) { return is_tiny(x) ? x : with_sign_of(x, area(absolute(x), 1)); }

real acosh(real x) { return x < 1 ? domain_error() : area(x, -1); }

SHARED real atanh(real x) {
    if (is_tiny(x) || is_nan(x)) return x;
    if (!is_below(x, 0)) return absolute(x) == 1 ? range_error(with_sign_of(x, INFINITY)) : domain_error();
    return 0.5f * logarithm(divide(exact_sum(1, x), exact_sum(1, -x))).high;
}
