/* Exact decimal arithmetic, as much as correctly rounded printing and parsing of floats need. */
#pragma once
#include "real_bits.h"

/* More than the significant digits of any double, or of the midpoint of two. */
enum { DECIMAL_DIGITS = BY_PRECISION(120, 776), DECIMAL_SLACK = 9 };

/* The number 0.d1 d2 d3... * 10^point. Neither the first digit nor the last is 0; zero has no digits. */
typedef struct {
    int count, point;
    int inexact; /* nonzero digits after the stored ones were dropped */
    unsigned char digits[DECIMAL_DIGITS + DECIMAL_SLACK];
} decimal;

static inline int digit_at(const decimal *number, int index) {
    return (unsigned)index < (unsigned)number->count ? number->digits[index] : 0;
}

void __convoy_decimal_set(decimal *number, bits integer);

/* Multiplies by 2^power. */
void __convoy_decimal_scale(decimal *number, int power);

/* Rounds to the first `kept` digits, to nearest and ties to even. */
void __convoy_decimal_round(decimal *number, int kept);
