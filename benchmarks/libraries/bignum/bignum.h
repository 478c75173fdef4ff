/* Natural numbers of up to 1,024 bits. A result may be the same object as an operand. */
#ifndef BIGNUM_H
#define BIGNUM_H
#include <stddef.h>
#include <stdint.h>

enum { BIG_LIMBS = 32 };
typedef enum { BIG_OK, BIG_OVERFLOW, BIG_NEGATIVE, BIG_BAD_DIGIT, BIG_BAD_MODULUS } big_status;

typedef struct {
    int used; /* The highest limb in use is not zero. */
    uint32_t limb[BIG_LIMBS];
} big;

void big_set(big *r, uint32_t value);
int big_compare(const big *a, const big *b);
big_status big_subtract(big *r, const big *a, const big *b);
big_status big_multiply(big *r, const big *a, const big *b);

/* The modulus must be odd and greater than the base. */
big_status big_power_mod(big *r, const big *base, const big *exponent, const big *modulus);

big_status big_from_decimal(big *r, const char *text);
big_status big_to_decimal(const big *a, char *text, size_t capacity);

#endif
