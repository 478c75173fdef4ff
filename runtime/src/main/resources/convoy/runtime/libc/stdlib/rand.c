/* A counter stepped by the golden ratio and scrambled: every seed is good, and nothing needs a multiplier. */
#include <stdlib.h>

static unsigned state = 1;

int rand_r(unsigned *counter) {
    unsigned x = *counter += 0x9e3779b9;
#pragma clang loop unroll(disable)
    for (int round = 0; round < 3; round++) {
        x ^= x >> 13;
        x += x << 7;
        x ^= x >> 5;
        x += x << 11;
    }
    return x >> 1;
}

int rand(void) { return rand_r(&state); }

void srand(unsigned seed) { state = seed; }
