/*
 * The functions of math.h are written once, for double, whichever format that is. The float forms call them:
 * at no cost with oacc's types, and with precision to spare otherwise.
 */
#pragma once
#include "../double_bits.h"
#include <errno.h>
#include <math.h>

/* The error terms below depend on each operation being rounded by itself. */
#pragma STDC FP_CONTRACT OFF

/* Keeps one copy of a function whose float form would otherwise inline it. */
#define SHARED __attribute__((noinline))

#define FLOAT_FORM(name) float name##f(float x) { return name(x); }
#define FLOAT_FORM_2(name) float name##f(float x, float y) { return name(x, y); }

static inline int is_nan(double x) { return size_of(x) > INFINITE; }

static inline int is_finite(double x) { return size_of(x) < INFINITE; }

/* Zero, infinite or NaN. */
static inline int is_special(double x) { return size_of(x) - 1 >= INFINITE - 1; }

static inline double absolute(double x) { return from_bits(size_of(x)); }

static inline double with_sign_of(double sign, double x) { return from_bits(size_of(x) | (bits_of(sign) & SIGN)); }

/* For an exponent in the normal range. */
static inline double power_of_two(int exponent) { return from_bits((bits)(exponent + BIAS) << FRACTION_BITS); }

/* Whether |x| < 2^exponent; false for a NaN. */
static inline int is_below(double x, int exponent) { return size_of(x) < bits_of(power_of_two(exponent)); }

/* So small that x * x vanishes beside 1. */
static inline int is_tiny(double x) { return is_below(x, -PRECISION / 2 - 1); }

static inline double domain_error(void) { return errno = EDOM, NAN; }

static inline double range_error(double result) { return errno = ERANGE, result; }

/* The double nearest to significand * 2^exponent, for a nonzero significand whose last bit may be sticky. */
double __convoy_assemble(bits sign, bits significand, int exponent);
