#include "pair.h"

SHARED pair add(pair a, pair b) {
    pair sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
}

/* The leading half of the bits: the product of two such halves is exact. */
static inline real upper_half(real x) { return from_bits(bits_of(x) & -((bits)1 << (PRECISION + 1) / 2)); }

SHARED pair multiply(pair a, pair b) {
    real a1 = upper_half(a.high), a2 = a.high - a1, b1 = upper_half(b.high), b2 = b.high - b1;
    real product = a.high * b.high, error = a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2;
    return ordered_sum(product, error + (a.high * b.low + a.low * b.high));
}

/* An estimate, corrected by what it leaves over. */
SHARED pair divide(pair a, pair b) {
    real estimate = a.high / b.high;
    pair back = multiply(b, single(estimate));
    return ordered_sum(estimate, (a.high - back.high + (a.low - back.low)) / b.high);
}

pair square_root(pair x) {
    if (!size_of(x.high)) return x;
    real estimate = __builtin_elementwise_sqrt(x.high);
    pair back = multiply(single(estimate), single(estimate));
    return ordered_sum(estimate, (x.high - back.high + (x.low - back.low)) / (estimate + estimate));
}

real polynomial(real x, const real *coefficients, int count) {
    real sum = coefficients[--count];
    while (count) sum = sum * x + coefficients[--count];
    return sum;
}
