/* Numbers of about twice a real's precision, as sums of two: how results stay within an ulp without a wider type. */
#pragma once
#include "common.h"

/* `high` is the sum rounded to a real. */
typedef struct {
    real high, low;
} pair;

#include "constants.h"

static inline pair single(real x) { return (pair){x, 0}; }

static inline pair negated(pair x) { return (pair){-x.high, -x.low}; }

/* For a factor that is a power of two. */
static inline pair scaled(pair x, real factor) { return (pair){x.high * factor, x.low * factor}; }

/* The exact sum, if |large| >= |small| or large is 0. */
static inline pair ordered_sum(real large, real small) {
    real sum = large + small;
    return (pair){sum, small - (sum - large)};
}

static inline pair exact_sum(real a, real b) {
    int swap = size_of(a) < size_of(b);
    return ordered_sum(swap ? b : a, swap ? a : b);
}

#define add NAMED(__convoy_pair_add)
#define multiply NAMED(__convoy_pair_multiply)
#define divide NAMED(__convoy_pair_divide)
#define square_root NAMED(__convoy_pair_square_root)
#define polynomial NAMED(__convoy_polynomial)
#define logarithm NAMED(__convoy_pair_logarithm)
#define exponential NAMED(__convoy_pair_exponential)

pair add(pair a, pair b);
pair multiply(pair a, pair b);
pair divide(pair a, pair b);
pair square_root(pair x);

/* The sum of coefficients[i] * x^i. The coefficients here are those of Taylor series, written as fractions. */
real polynomial(real x, const real *coefficients, int count);
#define POLYNOMIAL(x, coefficients) polynomial(x, coefficients, sizeof coefficients / sizeof *coefficients)

/* ln x for a positive finite x, to about ten bits more than a real has. */
pair logarithm(pair x);

/* e^x / 2^*power, which is near 1, to about two bits more than a real has. Any x but a NaN will do. */
pair exponential(pair x, int *power);

/* e^x, with overflow and underflow. */
static inline real rounded_exponential(pair x) {
    int power;
    real near_one = exponential(x, &power).high;
    return ldexp(near_one, power);
}
