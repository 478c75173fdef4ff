/* Rounding to integers, on the bits alone. */
#include "common.h"

typedef enum { TOWARD_ZERO, AWAY_FROM_ZERO, TIES_AWAY, TIES_EVEN } rounding;

SHARED static real to_integer(real x, rounding way) {
    bits size = size_of(x);
    int exponent = (int)(size >> FRACTION_BITS) - BIAS;
    if (exponent >= FRACTION_BITS || !size) return x;
    if (exponent < 0) {
        int up = way == AWAY_FROM_ZERO || (way != TOWARD_ZERO && size >= bits_of(0.5f) + (way == TIES_EVEN));
        return with_sign_of(x, up ? 1 : 0);
    }
    /* A carry out of the fraction steps the exponent. For exponent 0, the bit `one` is the last of the odd BIAS. */
    bits one = UNIT >> exponent;
    if (way == AWAY_FROM_ZERO) size += one - 1;
    else if (way != TOWARD_ZERO) size += one / 2 - (way == TIES_EVEN && !(size & one));
    return with_sign_of(x, from_bits(size & -one));
}

real trunc(real x) { return to_integer(x, TOWARD_ZERO); }
real floor(real x) { return to_integer(x, is_negative(x) ? AWAY_FROM_ZERO : TOWARD_ZERO); }
real ceil(real x) { return to_integer(x, is_negative(x) ? TOWARD_ZERO : AWAY_FROM_ZERO); }
real round(real x) { return to_integer(x, TIES_AWAY); }
real roundeven(real x) { return to_integer(x, TIES_EVEN); }
real rint(real x) { return roundeven(x); }
real nearbyint(real x) { return roundeven(x); }

SHARED real modf(real x, real *whole) {
    *whole = trunc(x);
    return with_sign_of(x, size_of(x) == INFINITE ? 0 : x - *whole);
}

long lrint(real x) { return rint(x); }
long lround(real x) { return round(x); }
long long llrint(real x) { return rint(x); }
long long llround(real x) { return round(x); }
