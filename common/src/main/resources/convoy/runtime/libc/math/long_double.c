/* long double is the same format as double in every type model. */
#include <math.h>

#define UNARY(name) long double name##l(long double x) { return name(x); }
#define BINARY(name) long double name##l(long double x, long double y) { return name(x, y); }

UNARY(acos) UNARY(asin) UNARY(atan) UNARY(cos) UNARY(sin)
UNARY(tan) UNARY(acosh) UNARY(asinh) UNARY(atanh) UNARY(cosh)
UNARY(sinh) UNARY(tanh) UNARY(exp) UNARY(exp2) UNARY(exp10)
UNARY(expm1) UNARY(log) UNARY(log10) UNARY(log1p) UNARY(log2)
UNARY(logb) UNARY(cbrt) UNARY(fabs) UNARY(sqrt) UNARY(erf)
UNARY(erfc) UNARY(lgamma) UNARY(tgamma) UNARY(ceil) UNARY(floor)
UNARY(nearbyint) UNARY(rint) UNARY(round) UNARY(roundeven) UNARY(trunc)
BINARY(atan2) BINARY(hypot) BINARY(pow) BINARY(fmod) BINARY(remainder)
BINARY(copysign) BINARY(nextafter) BINARY(fdim) BINARY(fmax) BINARY(fmin)

long double fmal(long double x, long double y, long double z) { return fma(x, y, z); }
long double frexpl(long double x, int *exponent) { return frexp(x, exponent); }
long double ldexpl(long double x, int exponent) { return ldexp(x, exponent); }
long double scalbnl(long double x, int exponent) { return ldexp(x, exponent); }
long double scalblnl(long double x, long exponent) { return scalbln(x, exponent); }
long double remquol(long double x, long double y, int *quotient) { return remquo(x, y, quotient); }
long double nanl(const char *tag) { return nan(tag); }
int ilogbl(long double x) { return ilogb(x); }
long lrintl(long double x) { return lrint(x); }
long lroundl(long double x) { return lround(x); }
long long llrintl(long double x) { return llrint(x); }
long long llroundl(long double x) { return llround(x); }

long double modfl(long double x, long double *whole) {
    double part, fraction = modf(x, &part);
    *whole = part;
    return fraction;
}
