/* The fields of a `real`: a double, which is IEEE single precision with oacc's types, or a float where a file asks for that. */
#pragma once

#ifdef REAL_IS_FLOAT
typedef float real;
typedef float _Complex complex_real;
#define SINGLE_PRECISION 1
#else
typedef double real;
typedef double _Complex complex_real;
#define SINGLE_PRECISION (__DBL_MANT_DIG__ == 24)
#endif

#if SINGLE_PRECISION
typedef __UINT32_TYPE__ bits;
#define BY_PRECISION(narrow, wide) narrow
#else
typedef __UINT64_TYPE__ bits;
#define BY_PRECISION(narrow, wide) wide
#endif

enum {
    WIDTH = 8 * sizeof(bits),
    PRECISION = BY_PRECISION(24, 53),
    FRACTION_BITS = PRECISION - 1,
    BIAS = BY_PRECISION(127, 1023),
    /* The exponent of the last bit of a subnormal number. */
    LOWEST_EXPONENT = 1 - BIAS - FRACTION_BITS,
};

#define SIGN ((bits)1 << (WIDTH - 1))
#define UNIT ((bits)1 << FRACTION_BITS)
#define FRACTION (UNIT - 1)
#define INFINITE (SIGN - UNIT)

typedef union {
    real value;
    bits pattern;
} real_view;

static inline bits bits_of(real x) { return (real_view){.value = x}.pattern; }

static inline real from_bits(bits pattern) { return (real_view){.pattern = pattern}.value; }

/* The bits of |x|, which are ordered like the magnitudes, with NaNs above INFINITE. */
static inline bits size_of(real x) { return bits_of(x) & ~SIGN; }

static inline int is_negative(real x) { return bits_of(x) >> (WIDTH - 1); }

/* |x| = significand * 2^exponent, with the significand in [UNIT, 2 * UNIT). */
typedef struct {
    bits significand;
    int exponent;
} unpacked;

/* For a finite nonzero x. */
static inline unpacked unpack(real x) {
    int field = size_of(x) >> FRACTION_BITS;
    if (field) return (unpacked){(bits_of(x) & FRACTION) | UNIT, field - 1 + LOWEST_EXPONENT};
    unpacked parts = {size_of(x), LOWEST_EXPONENT};
    for (; parts.significand < UNIT; parts.exponent--) parts.significand <<= 1;
    return parts;
}
