/*
 * One IEEE 754 binary format, as bit patterns: its fields, and the general way to take a number apart and
 * to round one. The including file chooses the format by defining WIDTH as 32 or 64.
 */
#include "emulation.h"

#if WIDTH == 32
typedef u32 bits;
typedef i32 sbits;
#define MODE sf
#define FRACTION_BITS 23
#else
typedef u64 bits;
typedef i64 sbits;
#define MODE df
#define FRACTION_BITS 52
#endif

#define SIGN ((bits)1 << (WIDTH - 1))
#define UNIT ((bits)1 << FRACTION_BITS) /* the hidden bit, and a step of one in the exponent field */
#define FRACTION (UNIT - 1)
#define EXPONENT (SIGN - UNIT)
#define INFINITE EXPONENT
#define QUIET (UNIT >> 1)
#define NOT_A_NUMBER (INFINITE | QUIET)
#define MAX_EXPONENT ((int)(EXPONENT >> FRACTION_BITS))
#define BIAS (MAX_EXPONENT >> 1)

/* A working significand has its leading one at LEAD, and EXTRA_BITS below the fraction; the last of them is sticky. */
#define EXTRA_BITS 4
#define LEAD (UNIT << EXTRA_BITS)

INLINE bits absolute(bits x) { return x & ~SIGN; }

INLINE int is_nan(bits x) { return absolute(x) > INFINITE; }

INLINE bits significand(bits normal) { return (normal & FRACTION) | UNIT; }

INLINE bits halve_sticky(bits x) { return x >> 1 | (x & 1); }

/* Shifts right by gap / UNIT places, fewer than the word has, and keeps a sticky bit. */
INLINE bits align(bits working, bits gap) {
    if (__convoy_has_shifter()) {
        int places = gap >> FRACTION_BITS;
        bits kept = working >> places;
        return kept | (kept << places != working);
    }
    bits lost = 0;
    ROLLED for (; gap; gap -= UNIT) {
        lost |= working;
        working >>= 1;
    }
    return working | (lost & 1);
}

/* Drops the extra bits, to nearest and ties to even. */
INLINE bits rounded(bits working) {
    const bits half = 1 << (EXTRA_BITS - 1);
    if (__convoy_has_shifter()) return (working + (half - 1) + (working >> EXTRA_BITS & 1)) >> EXTRA_BITS;
    return (working + (working & 2 * half ? half : half - 1)) >> EXTRA_BITS;
}

/* The biased exponent that a finite nonzero number would have if the format had no lower limit. */
RARE int normal_exponent(bits x) {
    int exponent = absolute(x) >> FRACTION_BITS;
    if (exponent) return exponent;
    ROLLED for (x &= FRACTION; x < UNIT / 2; x += x) exponent--;
    return exponent;
}

/* The significand that goes with normal_exponent. */
RARE bits normal_significand(bits x) {
    if (x & EXPONENT) return significand(x);
    ROLLED for (x &= FRACTION; x < UNIT;) x += x;
    return x;
}

/* The magnitude nearest to working / LEAD * 2^(exponent - BIAS), for any exponent and any nonzero significand. */
RARE bits round_any(bits working, int exponent) {
    ROLLED for (; working < LEAD; exponent--) working += working;
    ROLLED for (; working >= 2 * LEAD || exponent < 1; exponent++) working = halve_sticky(working);
    if (exponent >= MAX_EXPONENT) return INFINITE;
    /* The leading one, and a carry from rounding, add themselves to the exponent field. */
    return ((bits)(exponent - 1) << FRACTION_BITS) + rounded(working);
}
