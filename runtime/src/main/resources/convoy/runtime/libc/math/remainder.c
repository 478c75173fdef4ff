/* Exact remainders, by long division of the significands. */
#include "common.h"

/* Also gives the low bits of the quotient's magnitude. */
SHARED static real long_division(real x, real y, unsigned *quotient) {
    *quotient = 0;
    if (is_nan(x) || is_nan(y)) return NAN;
    if (!is_finite(x) || !size_of(y)) return domain_error();
    if (size_of(x) < size_of(y)) return x;
    unpacked rest = unpack(x), divisor = unpack(y);
    unsigned low_bits = 0;
    for (;; rest.exponent--, rest.significand <<= 1, low_bits <<= 1) {
        if (rest.significand >= divisor.significand) {
            rest.significand -= divisor.significand;
            low_bits++;
        }
        if (rest.exponent == divisor.exponent) break;
    }
    *quotient = low_bits;
    return with_sign_of(x, rest.significand ? __convoy_assemble(0, rest.significand, rest.exponent) : 0);
}

real fmod(real x, real y) { return long_division(x, y, &(unsigned){0}); }

SHARED real remquo(real x, real y, int *quotient) {
    unsigned low_bits;
    real rest = long_division(x, y, &low_bits), twice = absolute(rest + rest);
    if (is_finite(y) && (twice > absolute(y) || (twice == absolute(y) && low_bits & 1))) {
        rest -= with_sign_of(x, y);
        low_bits++;
    }
    low_bits &= __INT_MAX__;
    *quotient = is_negative(x) != is_negative(y) ? -low_bits : low_bits;
    return rest;
}

real remainder(real x, real y) { return remquo(x, y, &(int){0}); }
