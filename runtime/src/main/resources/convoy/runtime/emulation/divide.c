/* Division of words. */
#include "emulation.h"

typedef struct {
    word quotient, remainder;
} division;

/* Long division over only as many bits as the quotient has. A zero divisor gives a zero quotient. */
INLINE division divide(word rest, word divisor) {
    word quotient = 0;
    if (divisor - 1 >= rest) return (division){0, rest};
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
