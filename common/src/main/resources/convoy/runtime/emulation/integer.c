/* Shifts, multiplication and division of words, and division of double words. */
#include "emulation.h"

#define SHIFT_BY_CONSTANTS(value, operator, count) \
    ROLLED for (; count >= 4; count -= 4) {        \
        KEEP_BRANCH();                             \
        value = value operator 4;                  \
    }                                              \
    if (count & 2) {                               \
        KEEP_BRANCH();                             \
        value = value operator 2;                  \
    }                                              \
    __typeof__(value) once = value operator 1;     \
    OPAQUE(once);                                  \
    return count & 1 ? once : value

/* An oversized count gives an unspecified value in LLVM, and may be executed speculatively: it must not take long. */
#define COUNT_MASK (8 * sizeof(word) - 1)

word WORD_ROUTINE(ashl)(word value, word count) {
    count &= COUNT_MASK;
    SHIFT_BY_CONSTANTS(value, <<, count);
}

word WORD_ROUTINE(lshr)(word value, word count) {
    count &= COUNT_MASK;
    SHIFT_BY_CONSTANTS(value, >>, count);
}

sword WORD_ROUTINE(ashr)(sword value, word count) {
    count &= COUNT_MASK;
    SHIFT_BY_CONSTANTS(value, >>, count);
}

INLINE word magnitude(sword value) { return value < 0 ? -(word)value : (word)value; }

/* Shift and add, over the bits of the factor that is nearer to zero. */
word WORD_ROUTINE(mul)(word a, word b) {
    word bits = magnitude(b);
    if (magnitude(a) < bits) {
        word held = a;
        a = b;
        b = held;
        bits = magnitude(b);
    }
    word addend = (sword)b < 0 ? -a : a, product = 0;
    ROLLED do {
        _Pragma("clang loop unroll(full)") for (int step = 0; step < 4; step++) {
            word sum = product + addend;
            OPAQUE(sum);
            product = bits & 1 ? sum : product;
            addend += addend;
            bits >>= 1;
            OPAQUE(addend);
            OPAQUE(bits);
        }
    } while (bits);
    return product;
}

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

#if __SIZEOF_POINTER__ == 8
typedef __int128 swide;
typedef unsigned __int128 wide;
#define WIDE_ROUTINE(operation) PASTE(__, operation, ti3)
#else
typedef i64 swide;
typedef u64 wide;
#define WIDE_ROUTINE(operation) PASTE(__, operation, di3)
#endif

static __attribute__((noinline)) wide divide_wide(wide rest, wide divisor, int wants_remainder) {
    if (divisor - 1 >= rest) return wants_remainder ? rest : 0;
    if (rest == (word)rest) return wants_remainder ? (word)rest % (word)divisor : (word)rest / (word)divisor;
    wide quotient = 0, scaled = divisor, limit = rest >> 1;
    int steps = 1;
    ROLLED for (; scaled <= limit; steps++) scaled += scaled;
    ROLLED do {
        quotient += quotient;
        if (rest >= scaled) {
            rest -= scaled;
            quotient |= 1;
        }
        scaled >>= 1;
    } while (--steps);
    return wants_remainder ? rest : quotient;
}

INLINE wide wide_magnitude(swide value) { return value < 0 ? -(wide)value : (wide)value; }

wide WIDE_ROUTINE(udiv)(wide a, wide b) { return divide_wide(a, b, 0); }

wide WIDE_ROUTINE(umod)(wide a, wide b) { return divide_wide(a, b, 1); }

swide WIDE_ROUTINE(div)(swide a, swide b) {
    wide quotient = divide_wide(wide_magnitude(a), wide_magnitude(b), 0);
    return (a ^ b) < 0 ? -quotient : quotient;
}

swide WIDE_ROUTINE(mod)(swide a, swide b) {
    wide remainder = divide_wide(wide_magnitude(a), wide_magnitude(b), 1);
    return a < 0 ? -remainder : remainder;
}
