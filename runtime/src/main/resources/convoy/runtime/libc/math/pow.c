/* Powers and roots. */
#include "pair.h"

SHARED real pow(real x, real y) {
    if (!size_of(y) || x == 1) return 1;
    if (is_nan(x) || is_nan(y)) return NAN;
    if (y == 2) return is_special(x) ? x * x : range_checked(x * x);
    real size = absolute(x), sign = 1;
    if (is_negative(x)) {
        if (trunc(y) == y) sign = trunc(y / 2) == y / 2 ? 1 : -1;
        else if (!is_special(x)) return domain_error();
    }
    if (size == 1) return sign;
    /* Even the logarithm nearest to zero, times such a y, is out of the exponential's range. */
    if (is_special(x) || !is_below(y, PRECISION + 12)) {
        real result = with_sign_of(sign, (size > 1) == (y > 0) ? INFINITY : 0);
        return is_finite(x) && is_finite(y) && (size_of(x) || y < 0) ? range_error(result) : result;
    }
    return with_sign_of(sign, rounded_exponential(multiply(logarithm(single(size)), single(y))));
}

SHARED real cbrt(real x) {
    return is_special(x) ? x : with_sign_of(x, rounded_exponential(multiply(logarithm(single(absolute(x))), ONE_THIRD)));
}

SHARED real hypot(real x, real y) {
    if (size_of(x) == INFINITE || size_of(y) == INFINITE) return INFINITY;
    if (is_special(x) || is_special(y)) return absolute(x) + absolute(y);
    int power = ilogb(size_of(x) > size_of(y) ? x : y);
    if (ilogb(x) + ilogb(y) < 2 * power - PRECISION) return absolute(size_of(x) > size_of(y) ? x : y);
    pair a = single(ldexp(x, -power)), b = single(ldexp(y, -power));
    return ldexp(square_root(add(multiply(a, a), multiply(b, b))).high, power);
}
