/* Single-precision arithmetic and comparisons. */
#define WIDTH 32
#include "float_format.h"

/* 24 by 24 bits, a byte of b at a time, so that no partial product exceeds a word. */
INLINE bits multiply_significands(bits a, bits b) {
    bits low = a * (b & 0xff);
    bits middle = a * (b >> 8 & 0xff) + (low >> 8);
    bits high = a * (b >> 16) + (middle >> 8);
    return high >> 4 | ((a * b) << 12 != 0);
}

#include "float_arithmetic.h"
