/* Checks that (g^a)^b equals g^(a b) modulo a large odd number, and that decimal text reads back. */
#include "bignum.h"
#include <stdio.h>
#include <string.h>

enum { TEXT_SIZE = 320 };

/* Volatile, so that the input and its size are known only at run time. */
static volatile uint32_t seed = 20011;

/* A number from 0 to bound - 1, for bounds up to 65536. */
static unsigned random_below(uint32_t *state, unsigned bound) {
    *state = *state * 0x2c9277b5u + 0x3d4du;
    return (*state >> 16) * bound >> 16;
}

static big_status random_odd(big *r, unsigned digits, uint32_t *state) {
    char text[TEXT_SIZE];
    for (unsigned i = 0; i + 1 < digits; i++) text[i] = (char)('1' + random_below(state, 9));
    memcpy(text + digits - 1, "7", 2);
    return big_from_decimal(r, text);
}

int main(void) {
    uint32_t state = seed;
    unsigned digits = 50 + random_below(&state, 6);
    big modulus, base, a, b, both, stepwise, direct, copy;
    if (random_odd(&modulus, digits, &state) || random_odd(&base, digits - 1, &state)) return 1;
    if (random_odd(&a, digits / 6, &state) || random_odd(&b, digits / 6, &state)) return 1;
    if (big_power_mod(&stepwise, &base, &a, &modulus) || big_power_mod(&stepwise, &stepwise, &b, &modulus)) return 1;
    if (big_multiply(&both, &a, &b) || big_power_mod(&direct, &base, &both, &modulus)) return 1;
    int agree = !big_compare(&stepwise, &direct);

    char text[TEXT_SIZE];
    if (big_to_decimal(&direct, text, sizeof text) || big_from_decimal(&copy, text)) return 1;
    int same = !big_compare(&copy, &direct), squarings = 0;
    while (squarings < 10 && big_multiply(&copy, &copy, &copy) == BIG_OK) squarings++;
    printf("%s\n", text);
    printf("powers %s, round trip %s\n", agree ? "ok" : "FAILED", same ? "ok" : "FAILED");
    printf("overflow after %d squarings\n", squarings);
    return !(agree && same);
}
