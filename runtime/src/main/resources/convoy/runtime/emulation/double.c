/* Double-precision arithmetic and comparisons. */
#define WIDTH 64
#include "float_format.h"

/* 53 by 53 bits from halves of 32; the working significand is the product without its low 49 bits. */
INLINE bits multiply_significands(bits a, bits b) {
    bits a_low = (u32)a, a_high = a >> 32, b_low = (u32)b, b_high = b >> 32;
    bits low = a_low * b_low;
    bits middle = a_low * b_high + a_high * b_low + (low >> 32);
    return ((a_high * b_high << 15) + (middle >> 17)) | (((u32)low | (u32)middle << 15) != 0);
}

#include "float_arithmetic.h"
