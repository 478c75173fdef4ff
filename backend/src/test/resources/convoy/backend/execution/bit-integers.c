/* Integers of any width, up to the widest that C offers. */
#include "check.h"

typedef unsigned _BitInt(128) u128;
typedef _BitInt(100) s100;

static volatile int one = 1;
#define POWER(type, n) ((type)one << (n))

int main(void) {
    unsigned _BitInt(8) small = 300 * one;
    CHECK(small == 44);

    u128 large = POWER(u128, 127) + POWER(u128, 70) + 12345, divisor = POWER(u128, 67) + 3;
    CHECK(large / divisor == POWER(u128, 60) + 7);
    CHECK(large % divisor == POWER(u128, 67) - 3 * POWER(u128, 60) + 12345 - 21);
    CHECK(~(u128)0 * one / large == 1 && ~(u128)0 * one % large == ~large);
    s100 negative = -(POWER(s100, 90) + 5);
    CHECK(negative / POWER(s100, 80) == -1024 && negative % POWER(s100, 80) == -5);
    CHECK(negative / -POWER(s100, 80) == 1024 && -negative % -POWER(s100, 80) == 5);

    CHECK((double)negative == -0x1p90 && (float)large == 0x1p127f && (double)(s100)(one - 1) == 0);
    /* A tie goes to the even neighbour, but the least bit far below breaks it. */
    CHECK((double)(POWER(u128, 120) + POWER(u128, 67)) == 0x1p120);
    CHECK((double)(POWER(u128, 120) + POWER(u128, 67) + 1) == 0x1.0000000000001p120);
    CHECK((s100)(-0x1.8p80 * one) == -3 * POWER(s100, 79) && (u128)(0x1p127f * one) == POWER(u128, 127));
    CHECK((s100)(-7.9 * one) == -7 && (u128)(0.9f * one) == 0 && (u128)(1e-300 * one) == 0);
    DONE();
}
