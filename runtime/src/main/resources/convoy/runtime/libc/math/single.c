/* The float functions. They compute in single precision, so a program of floats links no arithmetic for doubles. */
#include <complex.h>
#include <math.h>

#if __DBL_MANT_DIG__ > __FLT_MANT_DIG__
#pragma clang diagnostic error "-Wdouble-promotion"
#define REAL_IS_FLOAT
#include "float_names.h"

#include "arc.c"
#include "complex.c"
#include "complex_arithmetic.c"
#include "exp.c"
#include "fma.c"
#include "hyperbolic.c"
#include "log.c"
#include "pair.c"
#include "pow.c"
#include "remainder.c"
#include "round.c"
#include "scale.c"
#include "sign.c"
#include "special.c"
#include "sqrt.c"
#include "trigonometric.c"
#else
/* With oacc's types the double functions are in single precision already. */
typedef float alias;
#define ALIAS(name) name##f
#include "aliases.h"

double complex __muldc3(double, double, double, double), __divdc3(double, double, double, double);
double __convoy_sqrt(double);

float crealf(float complex z) { return __real__ z; }
float cimagf(float complex z) { return __imag__ z; }
float cabsf(float complex z) { return cabs(z); }
float cargf(float complex z) { return carg(z); }
float complex conjf(float complex z) { return conj(z); }
float complex cexpf(float complex z) { return cexp(z); }
float complex __mulsc3(float a, float b, float c, float d) { return __muldc3(a, b, c, d); }
float complex __divsc3(float a, float b, float c, float d) { return __divdc3(a, b, c, d); }
float __convoy_sqrtf(float x) { return __convoy_sqrt(x); }
#endif
