/* Division of words. */
#include "emulation.h"

/* The test of a loop that makes so few trips that the backend should not unroll it. */
#define BRIEFLY(condition) __builtin_expect_with_probability(!!(condition), 1, 0.6)

typedef struct {
    word quotient, remainder;
} division;

/*
 * Long division, a hexadecimal digit for each jump. After the first digit the divisor stands still and the rest moves
 * up, taking in the quotient from below, where the divisor has only zeros. A bit is then a comparison and two sums.
 */
INLINE division divide_by_digits(word rest, word divisor) {
    word shift = 0, limit = rest >> 4, first = 0;
    if (divisor <= limit) {
        ROLLED do divisor <<= 4, shift += 4;
        while (BRIEFLY(divisor <= limit));
    }
    UNROLLED for (int bit = 3; bit >= 0; bit--) {
        word less = rest - (divisor << bit), exceeds = divisor > rest >> bit;
        OPAQUE(less);
        rest = exceeds ? rest : less;
        first += first + exceeds;
        OPAQUE(first);
    }
    first ^= 15;
    if (!shift) return (division){first, rest};
    word half = divisor >> 1, step = 1 - divisor, left = shift;
    OPAQUE(step);
    ROLLED do {
        UNROLLED for (int bit = 0; bit < 4; bit++) {
            word doubled = rest + rest, less = doubled + step;
            OPAQUE(less);
            rest = half > rest ? doubled : less;
        }
    } while (BRIEFLY(left -= 4));
    word remainder = rest >> shift;
    return (division){rest + ((first - remainder) << shift), remainder};
}

/* Long division over only as many bits as the quotient has. A zero divisor gives a zero quotient. */
INLINE division divide(word rest, word divisor) {
    word quotient = 0;
    if (divisor - 1 >= rest) return (division){0, rest};
    /* Without a multiplier, printf divides by ten here, and is to stay small. */
    if (__convoy_wants_speed() && __convoy_has_shifter() && __convoy_has_multiplier())
        return divide_by_digits(rest, divisor);
    word scaled = divisor, limit = rest >> 4;
    ROLLED while (scaled <= limit) scaled <<= 4;
    limit = rest >> 1;
    ROLLED while (scaled <= limit) scaled += scaled;
    ROLLED do {
        word fits = rest >= scaled;
        rest = fits ? rest - scaled : rest;
        quotient += quotient + fits;
        scaled >>= 1;
    } while (scaled >= divisor);
    return (division){quotient, rest};
}

word WORD_ROUTINE(udiv)(word a, word b) { return divide(a, b).quotient; }

word WORD_ROUTINE(umod)(word a, word b) { return divide(a, b).remainder; }

sword WORD_ROUTINE(div)(sword a, sword b) {
    word quotient = divide(magnitude(a), magnitude(b)).quotient;
    return (a ^ b) < 0 ? -quotient : quotient;
}

sword WORD_ROUTINE(mod)(sword a, sword b) {
    word remainder = divide(magnitude(a), magnitude(b)).remainder;
    return a < 0 ? -remainder : remainder;
}
