/* The fields of a double, which is IEEE single precision with oacc's types and double precision otherwise. */
#pragma once

#if __DBL_MANT_DIG__ == 24
typedef __UINT32_TYPE__ bits;
#define BY_PRECISION(single, double) single
#else
typedef __UINT64_TYPE__ bits;
#define BY_PRECISION(single, double) double
#endif

enum {
    WIDTH = 8 * sizeof(bits),
    PRECISION = __DBL_MANT_DIG__,
    FRACTION_BITS = PRECISION - 1,
    BIAS = __DBL_MAX_EXP__ - 1,
    /* The exponent of the last bit of a subnormal number. */
    LOWEST_EXPONENT = 1 - BIAS - FRACTION_BITS,
};

#define SIGN ((bits)1 << (WIDTH - 1))
#define UNIT ((bits)1 << FRACTION_BITS)
#define FRACTION (UNIT - 1)
#define INFINITE (SIGN - UNIT)

typedef union {
    double value;
    bits pattern;
} double_view;

static inline bits bits_of(double x) { return (double_view){.value = x}.pattern; }

static inline double from_bits(bits pattern) { return (double_view){.pattern = pattern}.value; }

/* The bits of |x|, which are ordered like the magnitudes, with NaNs above INFINITE. */
static inline bits size_of(double x) { return bits_of(x) & ~SIGN; }

static inline int is_negative(double x) { return bits_of(x) >> (WIDTH - 1); }

/* |x| = significand * 2^exponent, with the significand in [UNIT, 2 * UNIT). */
typedef struct {
    bits significand;
    int exponent;
} unpacked;

/* For a finite nonzero x. */
static inline unpacked unpack(double x) {
    int field = size_of(x) >> FRACTION_BITS;
    if (field) return (unpacked){(bits_of(x) & FRACTION) | UNIT, field - 1 + LOWEST_EXPONENT};
    unpacked parts = {size_of(x), LOWEST_EXPONENT};
    for (; parts.significand < UNIT; parts.exponent--) parts.significand <<= 1;
    return parts;
}
