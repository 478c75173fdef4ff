/*
 * The functions of math.h are written once, for the type `real`. Each file defines the double ones, and single.c
 * compiles them all again for float. A literal must not widen a float: write 0.5f.
 */
#pragma once
#include "../real_bits.h"
#include <errno.h>
#include <math.h>

/* The error terms below depend on each operation being rounded by itself. */
#pragma STDC FP_CONTRACT OFF

/* The symbol of an internal function in this precision. */
#ifdef REAL_IS_FLOAT
#define NAMED(name) name##f
#else
#define NAMED(name) name
#endif

/* Keeps one copy of a function that its callers would otherwise inline. */
#define SHARED __attribute__((noinline))

static inline int is_nan(real x) { return size_of(x) > INFINITE; }

static inline int is_finite(real x) { return size_of(x) < INFINITE; }

/* Zero, infinite or NaN. */
static inline int is_special(real x) { return size_of(x) - 1 >= INFINITE - 1; }

static inline real absolute(real x) { return from_bits(size_of(x)); }

static inline real with_sign_of(real sign, real x) { return from_bits(size_of(x) | (bits_of(sign) & SIGN)); }

/* For an exponent in the normal range. */
static inline real power_of_two(int exponent) { return from_bits((bits)(exponent + BIAS) << FRACTION_BITS); }

/* Whether |x| < 2^exponent; false for a NaN. */
static inline int is_below(real x, int exponent) { return size_of(x) < bits_of(power_of_two(exponent)); }

/* So small that x * x vanishes beside 1. */
static inline int is_tiny(real x) { return is_below(x, -PRECISION / 2 - 1); }

static inline real domain_error(void) { return errno = EDOM, NAN; }

static inline real range_error(real result) { return errno = ERANGE, result; }

/* For a result whose true value is finite and not zero. As in glibc, a subnormal result is no error. */
static inline real range_checked(real result) { return is_special(result) ? range_error(result) : result; }

/* The real nearest to significand * 2^exponent, for a nonzero significand whose last bit may be sticky. */
real __convoy_assemble(bits sign, bits significand, int exponent);
