/* The error and gamma functions. They are written for size and accuracy, not for speed. */
#include "pair.h"

/* The Taylor series, for |x| < 2. */
SHARED static pair error_function(real x) {
    pair step = multiply(single(x), single(-x)), power = single(1), sum = power;
    for (int n = 1; !is_below(power.high, -PRECISION - 12); n++) {
        power = divide(multiply(power, step), single(n));
        sum = add(sum, divide(power, single(2 * n + 1)));
    }
    return multiply(multiply(sum, TWO_BY_ROOT_PI), single(x));
}

/* For x >= 2: erfc x = e^(-x^2) / sqrt(pi) / (x + (1/2) / (x + (2/2) / (x + (3/2) / ...))). */
SHARED static real error_tail(real x) {
    if (!is_below(x, 5)) return is_finite(x) ? range_error(0) : 0;
    real fraction = x;
    for (int n = BY_PRECISION(24, 80); n > 1; n--) fraction = x + 0.5f * n / fraction;
    int power;
    pair bell = exponential(multiply(single(x), single(-x)), &power);
    return ldexp(divide(multiply(bell, TWO_BY_ROOT_PI), exact_sum(x, 0.5f / fraction)).high, power - 1);
}

SHARED real erf(real x) {
    if (is_nan(x)) return x;
    if (is_below(x, -PRECISION)) return x * TWO_BY_ROOT_PI.high;
    if (is_below(x, 1)) return error_function(x).high;
    return with_sign_of(x, is_below(x, 3) ? 1 - error_tail(absolute(x)) : 1);
}

SHARED real erfc(real x) {
    if (is_nan(x)) return x;
    if (is_below(x, 1)) return add(single(1), negated(error_function(x))).high;
    return x < 0 ? 1 - erf(x) : error_tail(x);
}

/* B(2n) / (2n (2n - 1)) for the Bernoulli numbers B, from n = 2 */
static const real STIRLING[] = {-1 / 360.0, 1 / 1260.0, -1 / 1680.0, 1 / 1188.0, -691 / 360360.0, 1 / 156.0, -3617 / 122400.0};

/* ln gamma(x) for x > 0: Stirling's series, after gamma(x) = gamma(x + 1) / x has made x large enough. */
SHARED static pair log_gamma(pair x) {
    pair result = HALF_LN_TWO_PI, product = single(1);
    if (x.high < 1) {
        result = add(result, negated(logarithm(x)));
        x = add(x, single(1));
    }
    for (; x.high < BY_PRECISION(8, 16); x = add(x, single(1))) product = multiply(product, x);
    real inverse = 1 / x.high, square = inverse * inverse;
    result = add(result, negated(add(x, logarithm(product))));
    result = add(result, divide(scaled(ONE_THIRD, 0.25f), x));
    result = add(result, single(inverse * square * POLYNOMIAL(square, STIRLING)));
    return add(result, multiply(add(x, single(-0.5f)), logarithm(x)));
}

/* ln |gamma(x)| away from the poles. Below zero, gamma(x) gamma(-x) = -pi / (x sin(pi x)). */
SHARED static pair log_size_of_gamma(real x) {
    if (x > 0) return log_gamma(single(x));
    if (is_below(x, -PRECISION - 2)) return negated(logarithm(single(-x)));
    pair pi = scaled(HALF_PI, 2), turn = multiply(pi, single(absolute(x - round(x))));
    pair sine = ordered_sum(sin(turn.high), turn.low * cos(turn.high));
    return negated(add(logarithm(multiply(divide(sine, pi), single(-x))), log_gamma(single(-x))));
}

SHARED real lgamma(real x) {
    if (!is_finite(x)) return absolute(x);
    if (x <= 0 && x == trunc(x)) return range_error(INFINITY);
    if (x == 1 || x == 2) return 0;
    return is_below(x, 2 * PRECISION) ? log_size_of_gamma(x).high : range_checked(x * (log(x) - 1));
}

SHARED real tgamma(real x) {
    if (is_nan(x) || x == INFINITY) return x;
    if (!size_of(x) || x > 256) return range_error(with_sign_of(x, INFINITY));
    if (x < 0 && x == trunc(x)) return domain_error();
    real size = rounded_exponential(log_size_of_gamma(x));
    return x < 0 && floor(x / 2) * 2 != floor(x) ? -size : size;
}
