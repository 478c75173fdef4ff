/* Signs, minima and maxima. */
#include "common.h"

real fabs(real x) { return absolute(x); }
real copysign(real x, real sign) { return with_sign_of(sign, x); }
real fmax(real x, real y) { return x > y || y != y || (x == y && is_negative(y)) ? x : y; }
real fmin(real x, real y) { return x < y || y != y || (x == y && is_negative(x)) ? x : y; }
real fdim(real x, real y) { return x <= y ? 0 : is_finite(x) && is_finite(y) ? range_checked(x - y) : x - y; }
real nan(const char *tag) { return NAN; }
