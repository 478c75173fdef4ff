/* Hyperbolic functions and their inverses, straight from their definitions: pairs absorb the cancellation. */
#include "pair.h"

/* (e^|x| + sign * e^-|x|) / 2^*power */
SHARED static pair combine(double x, double sign, int *power) {
    pair rising = exponential(single(absolute(x)), power);
    if (*power > PRECISION) return rising;
    return add(rising, divide(single(sign * power_of_two(-2 * *power)), rising));
}

SHARED static double half_of(double x, double sign) {
    if (!is_finite(x)) return absolute(x);
    int power;
    double sum = combine(x, sign, &power).high;
    return ldexp(sum, power - 1);
}

double sinh(double x) { return is_tiny(x) ? x : with_sign_of(x, half_of(x, -1)); }

double cosh(double x) { return half_of(x, 1); }

SHARED double tanh(double x) {
    if (is_tiny(x) || is_nan(x)) return x;
    int power;
    return with_sign_of(x, divide(combine(x, -1, &power), combine(x, 1, &power)).high);
}

/* ln(x + sqrt(x^2 + offset)) */
SHARED static double area(double x, double offset) {
    if (!is_finite(x)) return x;
    pair side = single(x);
    if (!is_below(x, PRECISION)) return add(logarithm(side), LN_2).high;
    return logarithm(add(side, square_root(add(multiply(side, side), single(offset))))).high;
}

double asinh(double x) { return is_tiny(x) ? x : with_sign_of(x, area(absolute(x), 1)); }

double acosh(double x) { return x < 1 ? domain_error() : area(x, -1); }

SHARED double atanh(double x) {
    if (is_tiny(x) || is_nan(x)) return x;
    if (!is_below(x, 0)) return absolute(x) == 1 ? range_error(with_sign_of(x, HUGE_VAL)) : domain_error();
    return 0.5 * logarithm(divide(exact_sum(1, x), exact_sum(1, -x))).high;
}

FLOAT_FORM(sinh)
FLOAT_FORM(cosh)
FLOAT_FORM(tanh)
FLOAT_FORM(asinh)
FLOAT_FORM(acosh)
FLOAT_FORM(atanh)
