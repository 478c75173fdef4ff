/* Division of double words. */
#include "emulation.h"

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
