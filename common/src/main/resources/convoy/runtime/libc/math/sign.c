/* Signs, minima and maxima. */
#include "common.h"

double fabs(double x) { return absolute(x); }
double copysign(double x, double sign) { return with_sign_of(sign, x); }
double fmax(double x, double y) { return x > y || y != y || (x == y && is_negative(y)) ? x : y; }
double fmin(double x, double y) { return x < y || y != y || (x == y && is_negative(x)) ? x : y; }
double fdim(double x, double y) { return x <= y ? 0 : x - y; }
double nan(const char *tag) { return NAN; }

float fabsf(float x) { return __builtin_fabsf(x); }
float copysignf(float x, float sign) { return __builtin_copysignf(x, sign); }
float nanf(const char *tag) { return NAN; }
FLOAT_FORM_2(fmax)
FLOAT_FORM_2(fmin)
FLOAT_FORM_2(fdim)
