#include "pair.h"
#include "two_by_pi.h"

/* (sin r - r) / r^3, in r^2 */
static const real SINE[] = {
    -1 / 6.0, 1 / 120.0, -1 / 5040.0, 1 / 362880.0,
#if !SINGLE_PRECISION
    -1 / 39916800.0, 1 / 6227020800.0, -1 / 1307674368000.0, 1 / 355687428096000.0,
#endif
};

/* (cos r - 1 + r^2/2) / r^4, in r^2 */
static const real COSINE[] = {
    1 / 24.0, -1 / 720.0, 1 / 40320.0, -1 / 3628800.0,
#if !SINGLE_PRECISION
    1 / 479001600.0, -1 / 87178291200.0, 1 / 20922789888000.0,
#endif
};

/* Multiplies by 2 / pi in base 65,536, and forms only the last digit of the whole part and the first of the fraction. */
__attribute__((noinline, minsize)) static pair reduce_exactly(real x, int *quadrant) {
    enum { X_DIGITS = (PRECISION + 30) / 16, FRACTION_DIGITS = BY_PRECISION(7, 10) };
    unpacked parts = unpack(x);
    int offset = parts.exponent & 15, first_place = parts.exponent >> 4;
    unsigned short x_digits[X_DIGITS], product[FRACTION_DIGITS + 1];
    x_digits[0] = parts.significand << offset;
    parts.significand >>= 16 - offset;
    for (int i = 1; i < X_DIGITS; i++, parts.significand >>= 16) x_digits[i] = parts.significand;

    unsigned carry = 0;
    for (int place = FRACTION_DIGITS; place >= 0; place--) {
        unsigned sum = carry;
        carry = 0;
        for (int i = 0; i < X_DIGITS; i++) {
            int index = first_place + i + place - 1;
            if (index >= 0) sum += (unsigned)x_digits[i] * TWO_BY_PI[index];
            carry += sum >> 16;
            sum &= 0xffff;
        }
        product[place] = sum;
    }
    int rounds_up = product[1] >> 15;
    *quadrant = product[0] + rounds_up;
    pair fraction = single(0);
    for (int place = FRACTION_DIGITS; place > 0; place--)
        fraction = scaled(add(fraction, single(rounds_up ? product[place] - 0xffff : product[place])), 0x1p-16f);
    return multiply(fraction, HALF_PI);
}

/* x = *quadrant * pi/2 + result, modulo 2 pi, with the result within about pi/4 of zero. For a finite x >= 0. */
SHARED static pair reduce(real x, int *quadrant) {
    *quadrant = 0;
    if (size_of(x) < bits_of((real)M_PI_4)) return single(x);
    if (is_below(x, 8)) {
        real multiple = *quadrant = x * (real)M_2_PI + 0.5f;
        pair r = exact_sum(x - multiple * HALF_PI_SHORT_1, -multiple * HALF_PI_SHORT_2);
        if (!is_below(r.high, -12)) return ordered_sum(r.high, r.low - multiple * HALF_PI_REST);
    }
    return reduce_exactly(x, quadrant);
}

/* sin(quadrant * pi/2 + r) */
SHARED static pair sine(pair r, int quadrant) {
    real square = r.high * r.high;
    pair head = ordered_sum(1, -0.5f * square), result;
    if (quadrant & 1) result = ordered_sum(head.high, head.low + (square * square * POLYNOMIAL(square, COSINE) - r.high * r.low));
    else result = ordered_sum(r.high, r.high * square * POLYNOMIAL(square, SINE) + r.low * head.high);
    return quadrant & 2 ? negated(result) : result;
}

SHARED static real shifted_sine(real x, int quarter_turns) {
    if (!is_finite(x)) return is_nan(x) ? x : domain_error();
    int quadrant;
    pair r = reduce(absolute(x), &quadrant);
    return sine(r, quadrant + quarter_turns).high;
}

real sin(real x) { return is_tiny(x) ? x : shifted_sine(x, 2 * is_negative(x)); }

real cos(real x) { return shifted_sine(x, 1); }

SHARED real tan(real x) {
    if (is_tiny(x) || !is_finite(x)) return sin(x);
    int quadrant;
    pair r = reduce(absolute(x), &quadrant);
    return divide(sine(r, quadrant + 2 * is_negative(x)), sine(r, quadrant + 1)).high;
}
