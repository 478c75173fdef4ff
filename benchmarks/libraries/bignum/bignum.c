#include "bignum.h"
#include <string.h>

static big_status store(big *r, const uint32_t *limbs, int count) {
    while (count && !limbs[count - 1]) count--;
    if (count > BIG_LIMBS) return BIG_OVERFLOW;
    memcpy(r->limb, limbs, (size_t)count * sizeof *limbs);
    r->used = count;
    return BIG_OK;
}

/* Adds a row times a factor to a sum that has room for the carry. */
static void add_product(uint32_t *sum, const uint32_t *row, int count, uint32_t factor) {
    uint32_t carry = 0;
    while (count--) {
        uint64_t wide = (uint64_t)*row++ * factor + *sum + carry;
        *sum++ = (uint32_t)wide;
        carry = (uint32_t)(wide >> 32);
    }
    for (; carry; sum++) {
        *sum += carry;
        carry = *sum < carry;
    }
}

static void full_product(uint32_t *product, int room, const big *a, const big *b) {
    memset(product, 0, (size_t)room * sizeof *product);
    for (int i = 0; i < b->used; i++) add_product(product + i, a->limb, a->used, b->limb[i]);
}

void big_set(big *r, uint32_t value) { store(r, &value, 1); }

int big_compare(const big *a, const big *b) {
    if (a->used != b->used) return a->used < b->used ? -1 : 1;
    for (int i = a->used; i--;)
        if (a->limb[i] != b->limb[i]) return a->limb[i] < b->limb[i] ? -1 : 1;
    return 0;
}

big_status big_subtract(big *r, const big *a, const big *b) {
    if (big_compare(a, b) < 0) return BIG_NEGATIVE;
    uint32_t difference[BIG_LIMBS], borrow = 0;
    for (int i = 0; i < a->used; i++) {
        uint64_t wide = (uint64_t)a->limb[i] - (i < b->used ? b->limb[i] : 0) - borrow;
        difference[i] = (uint32_t)wide;
        borrow = (uint32_t)(wide >> 63);
    }
    return store(r, difference, a->used);
}

big_status big_multiply(big *r, const big *a, const big *b) {
    uint32_t product[2 * BIG_LIMBS];
    full_product(product, a->used + b->used, a, b);
    return store(r, product, a->used + b->used);
}

static big_status scale_and_add(big *r, uint32_t factor, uint32_t addend) {
    uint32_t sum[BIG_LIMBS + 1];
    memset(sum, 0, (size_t)(r->used + 1) * sizeof *sum);
    sum[0] = addend;
    add_product(sum, r->limb, r->used, factor);
    return store(r, sum, r->used + 1);
}

/* Montgomery's product: a * b / R modulo m, where R is 2 to the number of bits in m's limbs. */
static void reduced_product(big *r, const big *a, const big *b, const big *m, uint32_t inverse) {
    uint32_t product[2 * BIG_LIMBS + 1];
    full_product(product, 2 * m->used + 1, a, b);
    for (int i = 0; i < m->used; i++) add_product(product + i, m->limb, m->used, 0u - product[i] * inverse);
    store(r, product + m->used, m->used + 1);
    if (big_compare(r, m) >= 0) big_subtract(r, r, m);
}

big_status big_power_mod(big *r, const big *base, const big *exponent, const big *modulus) {
    if (!modulus->used || !(modulus->limb[0] & 1) || big_compare(base, modulus) >= 0) return BIG_BAD_MODULUS;
    if (modulus->used == BIG_LIMBS) return BIG_OVERFLOW;
    /* Each of Newton's steps doubles the number of correct bits. */
    uint32_t inverse = 1;
    while (inverse * modulus->limb[0] != 1) inverse *= 2 - inverse * modulus->limb[0];
    /* The squares carry a factor of R, which each product with the result takes out again. */
    big square = *base, result;
    for (int bits = 32 * modulus->used; bits; bits--) {
        scale_and_add(&square, 2, 0);
        if (big_compare(&square, modulus) >= 0) big_subtract(&square, &square, modulus);
    }
    big_set(&result, modulus->used > 1 || modulus->limb[0] > 1);
    for (int bit = 0; bit < 32 * exponent->used; bit++) {
        if (exponent->limb[bit / 32] >> bit % 32 & 1) reduced_product(&result, &result, &square, modulus, inverse);
        reduced_product(&square, &square, &square, modulus, inverse);
    }
    return store(r, result.limb, result.used);
}

big_status big_from_decimal(big *r, const char *text) {
    big_set(r, 0);
    do {
        if (*text < '0' || *text > '9') return BIG_BAD_DIGIT;
        if (scale_and_add(r, 10, (uint32_t)(*text - '0'))) return BIG_OVERFLOW;
    } while (*++text);
    return BIG_OK;
}

/* Works on half limbs, so that no division is wider than 32 bits. Returns the remainder. */
static uint32_t divide_by_ten(big *a) {
    uint32_t rest = 0;
    for (int i = a->used; i--;) {
        uint32_t high = rest << 16 | a->limb[i] >> 16, low = high % 10 << 16 | (a->limb[i] & 0xffff);
        a->limb[i] = high / 10 << 16 | low / 10;
        rest = low % 10;
    }
    if (a->used && !a->limb[a->used - 1]) a->used--;
    return rest;
}

big_status big_to_decimal(const big *a, char *text, size_t capacity) {
    big rest = *a;
    size_t start = capacity;
    do {
        if (start < 2) return BIG_OVERFLOW;
        text[--start] = (char)('0' + divide_by_ten(&rest));
    } while (rest.used);
    memmove(text, text + start, capacity - start);
    text[capacity - start] = '\0';
    return BIG_OK;
}
