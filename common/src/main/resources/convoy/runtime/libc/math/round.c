/* Rounding to integers, on the bits alone. */
#include "common.h"

typedef enum { TOWARD_ZERO, AWAY_FROM_ZERO, TIES_AWAY, TIES_EVEN } direction;

SHARED static double to_integer(double x, direction way) {
    bits size = size_of(x);
    int exponent = (int)(size >> FRACTION_BITS) - BIAS;
    if (exponent >= FRACTION_BITS || !size) return x;
    if (exponent < 0) {
        int up = way == AWAY_FROM_ZERO || (way != TOWARD_ZERO && size >= bits_of(0.5) + (way == TIES_EVEN));
        return with_sign_of(x, up ? 1 : 0);
    }
    /* A carry out of the fraction steps the exponent. For exponent 0, the bit `one` is the last of the odd BIAS. */
    bits one = UNIT >> exponent;
    if (way == AWAY_FROM_ZERO) size += one - 1;
    else if (way != TOWARD_ZERO) size += one / 2 - (way == TIES_EVEN && !(size & one));
    return with_sign_of(x, from_bits(size & -one));
}

double trunc(double x) { return to_integer(x, TOWARD_ZERO); }
double floor(double x) { return to_integer(x, is_negative(x) ? AWAY_FROM_ZERO : TOWARD_ZERO); }
double ceil(double x) { return to_integer(x, is_negative(x) ? TOWARD_ZERO : AWAY_FROM_ZERO); }
double round(double x) { return to_integer(x, TIES_AWAY); }
double roundeven(double x) { return to_integer(x, TIES_EVEN); }
double rint(double x) { return roundeven(x); }
double nearbyint(double x) { return roundeven(x); }

SHARED double modf(double x, double *whole) {
    *whole = trunc(x);
    return with_sign_of(x, size_of(x) == INFINITE ? 0 : x - *whole);
}

float modff(float x, float *whole) {
    double part, fraction = modf(x, &part);
    *whole = part;
    return fraction;
}

long lrint(double x) { return rint(x); }
long lround(double x) { return round(x); }
long long llrint(double x) { return rint(x); }
long long llround(double x) { return round(x); }
long lrintf(float x) { return rint(x); }
long lroundf(float x) { return round(x); }
long long llrintf(float x) { return rint(x); }
long long llroundf(float x) { return round(x); }

FLOAT_FORM(trunc)
FLOAT_FORM(floor)
FLOAT_FORM(ceil)
FLOAT_FORM(round)
FLOAT_FORM(roundeven)
FLOAT_FORM(rint)
FLOAT_FORM(nearbyint)
