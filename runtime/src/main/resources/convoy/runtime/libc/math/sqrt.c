/* The correctly rounded square root. */
#include "common.h"

/* Small and self-contained, so that it is inlined. The builtin becomes the machine's operation, or else a call of the routine below. */
real sqrt(real x) {
    if ((real_view){x}.pattern - (SIGN + 1) < INFINITE) errno = EDOM;
    return __builtin_elementwise_sqrt(x);
}

/* A bit at a time. It leaves errno alone, since the optimizer may call it for a result that is then not used. */
SHARED real __convoy_sqrt(real x) {
    if (!size_of(x) || is_nan(x)) return x;
    if (is_negative(x)) return NAN;
    if (!is_finite(x)) return x;
    unpacked parts = unpack(x);
    int exponent = parts.exponent + FRACTION_BITS;
    /* With the radicand in [1, 4) and 1 at the bit 2 * UNIT, rest = (radicand - root^2) / bit throughout. */
    bits rest = exponent & 1 ? parts.significand << 2 : parts.significand << 1, twice_root = 0;
#pragma clang loop unroll(disable)
    for (bits bit = 2 * UNIT; bit; bit >>= 1, rest <<= 1) {
        if (rest >= twice_root + bit) {
            rest -= twice_root + bit;
            twice_root += 2 * bit;
        }
    }
    /* A square root is never halfway between two numbers, so one extra bit decides the rounding. */
    return from_bits(((bits)((exponent >> 1) + BIAS - 1) << FRACTION_BITS) + ((twice_root + 2) >> 2));
}
