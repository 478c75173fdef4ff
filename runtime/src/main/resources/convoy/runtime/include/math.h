#ifndef _MATH_H
#define _MATH_H
#include <_convoy.h>
__BEGIN_DECLS

typedef float float_t;
typedef double double_t;

#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VALL __builtin_huge_vall()
#undef INFINITY
#define INFINITY __builtin_inff()
#undef NAN
#define NAN __builtin_nanf("")

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_ILOGB0 (-__INT_MAX__ - 1)
#define FP_ILOGBNAN __INT_MAX__

#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#ifdef __NO_MATH_ERRNO__
#define math_errhandling 0
#else
#define math_errhandling MATH_ERRNO
#endif

#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.434294481903251827651
#define M_LN2 0.693147180559945309417
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.785398163397448309616
#define M_1_PI 0.318309886183790671538
#define M_2_PI 0.636619772367581343076
#define M_2_SQRTPI 1.1283791670955125739
#define M_SQRT2 1.4142135623730950488
#define M_SQRT1_2 0.707106781186547524401

#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isfinite(x) __builtin_isfinite(x)
#define isinf(x) __builtin_isinf(x)
#define isnan(x) __builtin_isnan(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)

/* Each function exists for double, for float with the suffix f, and for long double with the suffix l. */
#define __EACH_TYPE(declare, name) declare(double, name) declare(float, name##f) declare(long double, name##l)
#define __OF_ONE(real, name) real name(real);
#define __OF_TWO(real, name) real name(real, real);
#define __UNARY(name) __EACH_TYPE(__OF_ONE, name)
#define __BINARY(name) __EACH_TYPE(__OF_TWO, name)

__UNARY(acos) __UNARY(asin) __UNARY(atan) __UNARY(cos) __UNARY(sin)
__UNARY(tan) __UNARY(acosh) __UNARY(asinh) __UNARY(atanh) __UNARY(cosh)
__UNARY(sinh) __UNARY(tanh) __UNARY(exp) __UNARY(exp2) __UNARY(exp10)
__UNARY(expm1) __UNARY(log) __UNARY(log10) __UNARY(log1p) __UNARY(log2)
__UNARY(logb) __UNARY(cbrt) __UNARY(fabs) __UNARY(sqrt) __UNARY(erf)
__UNARY(erfc) __UNARY(lgamma) __UNARY(tgamma) __UNARY(ceil) __UNARY(floor)
__UNARY(nearbyint) __UNARY(rint) __UNARY(round) __UNARY(roundeven) __UNARY(trunc)
__BINARY(atan2) __BINARY(hypot) __BINARY(pow) __BINARY(fmod) __BINARY(remainder)
__BINARY(copysign) __BINARY(nextafter) __BINARY(fdim) __BINARY(fmax) __BINARY(fmin)

#define __OTHERS(real, suffix)               \
    real fma##suffix(real, real, real);      \
    real frexp##suffix(real, int *);         \
    real ldexp##suffix(real, int);           \
    real scalbn##suffix(real, int);          \
    real scalbln##suffix(real, long);        \
    real modf##suffix(real, real *);         \
    real remquo##suffix(real, real, int *);  \
    real nan##suffix(const char *);          \
    real nexttoward##suffix(real, long double); \
    int ilogb##suffix(real);                 \
    long lrint##suffix(real);                \
    long lround##suffix(real);               \
    long long llrint##suffix(real);          \
    long long llround##suffix(real);

__OTHERS(double, ) __OTHERS(float, f) __OTHERS(long double, l)

__END_DECLS
#endif
