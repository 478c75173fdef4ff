/* Two callees that are too large for LLVM's inliner, of which one is called often, and a loop that is never reached. */
#include "check.h"

volatile int sink, rounds = 300, never;
int data[256];

#define FOUR(x) x x x x
#ifdef SMALL
#define RARELY(x) if (never) { FOUR(FOUR(sink = sink * 3 + x;)) }
#else
#define RARELY(x) if (never) { FOUR(FOUR(FOUR(sink = sink * 3 + x;))) }
#endif

#ifndef HOT
#define HOT
#endif

HOT int often(int x) {
    RARELY(x)
    return x + 1;
}

int seldom(int x) {
    RARELY(2 * x)
    return x + 2;
}

__attribute__((noinline)) void unreached(int *to, const int *from, int count) {
    for (int i = 0; i < count; i++)
        to[i] = from[i] * 3 + 1;
}

__attribute__((noinline)) void dispatch(int i) {
    switch (i) {
    case 0: sink = 5; break;
    case 1: sink = 6; sink = 0; break;
    case 2: sink += 7; break;
    case 3: sink ^= 8; break;
    case 4: sink |= 9; break;
    }
}

__attribute__((noinline)) void other(void) {
#ifdef EDITED
    for (int i = 0; i < never; i++)
#endif
        sink = 1;
}

int main(void) {
    int total = seldom(0) + seldom(1) + often(2);
    for (int i = 0; i < rounds; i++) {
        total = often(total);
        dispatch(never);
    }
    if (never)
        unreached(data + never, data + sink, rounds);
    other();
    CHECK(total == 308);
    puts("done");
    return 0;
}
