/* A hot callee whose usual return decides its caller's test, so that inlining leads most runs around that test. */
#include "check.h"

volatile int sink, rounds = 300, never;

#define FOUR(x) x x x x

int accepts(int x) {
    if (x > 9)
        return 1;
    FOUR(FOUR(FOUR(sink = sink * 3 + x;)))
    return never;
}

__attribute__((noinline)) void note(int x) { sink = x; }

int main(void) {
    note(accepts(never));
    for (int i = 0; i < rounds; i++)
        if (accepts(i))
            note(i);
    puts("done");
    return 0;
}
