/* The functions for a type `alias` that has the format of double. ALIAS(name) gives their names. */
#include <math.h>

#define UNARY(name) alias ALIAS(name)(alias x) { return name(x); }
#define BINARY(name) alias ALIAS(name)(alias x, alias y) { return name(x, y); }

UNARY(acos) UNARY(asin) UNARY(atan) UNARY(cos) UNARY(sin)
UNARY(tan) UNARY(acosh) UNARY(asinh) UNARY(atanh) UNARY(cosh)
UNARY(sinh) UNARY(tanh) UNARY(exp) UNARY(exp2) UNARY(exp10)
UNARY(expm1) UNARY(log) UNARY(log10) UNARY(log1p) UNARY(log2)
UNARY(logb) UNARY(cbrt) UNARY(fabs) UNARY(sqrt) UNARY(erf)
UNARY(erfc) UNARY(lgamma) UNARY(tgamma) UNARY(ceil) UNARY(floor)
UNARY(nearbyint) UNARY(rint) UNARY(round) UNARY(roundeven) UNARY(trunc)
BINARY(atan2) BINARY(hypot) BINARY(pow) BINARY(fmod) BINARY(remainder)
BINARY(copysign) BINARY(nextafter) BINARY(fdim) BINARY(fmax) BINARY(fmin)

alias ALIAS(fma)(alias x, alias y, alias z) { return fma(x, y, z); }
alias ALIAS(frexp)(alias x, int *exponent) { return frexp(x, exponent); }
alias ALIAS(ldexp)(alias x, int exponent) { return ldexp(x, exponent); }
alias ALIAS(scalbn)(alias x, int exponent) { return ldexp(x, exponent); }
alias ALIAS(scalbln)(alias x, long exponent) { return scalbln(x, exponent); }
alias ALIAS(remquo)(alias x, alias y, int *quotient) { return remquo(x, y, quotient); }
alias ALIAS(nan)(const char *tag) { return nan(tag); }
int ALIAS(ilogb)(alias x) { return ilogb(x); }
long ALIAS(lrint)(alias x) { return lrint(x); }
long ALIAS(lround)(alias x) { return lround(x); }
long long ALIAS(llrint)(alias x) { return llrint(x); }
long long ALIAS(llround)(alias x) { return llround(x); }

alias ALIAS(modf)(alias x, alias *whole) {
    double part, fraction = modf(x, &part);
    *whole = part;
    return fraction;
}
