/* Inverse trigonometric functions, each as the angle of a point. */
#include "pair.h"

/* (atan u - u) / u^3, in u^2 */
static const real ARCTANGENT[] = {
    -1 / 3.0, 1 / 5.0, -1 / 7.0, 1 / 9.0,
#if !SINGLE_PRECISION
    -1 / 11.0, 1 / 13.0, -1 / 15.0, 1 / 17.0, -1 / 19.0,
#endif
};

/* For t in [0, 1]: atan t = atan c + atan((t - c) / (1 + tc)), where c is the nearest multiple of 1/4. */
static inline pair arctangent(pair t) {
    int quarters = t.high * 4 + 0.5f;
    pair c = single(quarters * 0.25f), u = t, known = single(0);
    if (quarters) {
        u = divide(add(t, negated(c)), add(single(1), multiply(t, c)));
        known = quarters == 1 ? ATAN_1_4 : quarters == 2 ? ATAN_2_4 : quarters == 3 ? ATAN_3_4 : scaled(HALF_PI, 0.5f);
    }
    real square = u.high * u.high;
    return add(known, (pair){u.high, u.low + u.high * square * POLYNOMIAL(square, ARCTANGENT)});
}

/* The angle in [0, pi] of the point (x, y), or of (-x, y) if `mirrored`. Both are at least 0, and of moderate size. */
SHARED static real angle(pair y, pair x, int mirrored) {
    int steep = y.high > x.high;
    pair result = arctangent(divide(steep ? x : y, steep ? y : x));
    if (steep) result = add(HALF_PI, negated(result));
    return mirrored ? add(scaled(HALF_PI, 2), negated(result)).high : result.high;
}

SHARED real atan2(real y, real x) {
    if (is_nan(x) || is_nan(y)) return NAN;
    real rise = absolute(y), run = absolute(x);
    if (is_special(x) || is_special(y)) {
        int steep = rise > run, diagonal = rise == run && size_of(y);
        rise = steep || diagonal;
        run = !steep;
    } else {
        int power = ilogb(run), gap = ilogb(rise) - power;
        if (gap < -PRECISION - 2) return with_sign_of(y, is_negative(x) ? (real)M_PI : range_checked(rise / run));
        if (gap > PRECISION + 2) return with_sign_of(y, (real)M_PI_2);
        rise = ldexp(rise, -power);
        run = ldexp(run, -power);
    }
    return with_sign_of(y, angle(single(rise), single(run), is_negative(x)));
}

real atan(real x) { return atan2(x, 1); }

/* sqrt(1 - x^2) */
SHARED static pair other_side(real x) { return square_root(multiply(exact_sum(1, x), exact_sum(1, -x))); }

SHARED real asin(real x) {
    if (is_tiny(x) || is_nan(x)) return x;
    return absolute(x) > 1 ? domain_error() : with_sign_of(x, angle(single(absolute(x)), other_side(x), 0));
}

SHARED real acos(real x) {
    if (is_nan(x)) return x;
    return absolute(x) > 1 ? domain_error() : angle(other_side(x), single(absolute(x)), is_negative(x));
}
