/* Far deeper than the stack, so this ends only if the calls reuse their caller's frame. */
#include <stdio.h>

__attribute__((noinline)) static int is_odd(unsigned n, int steps);
__attribute__((noinline)) static int is_even(unsigned n, int steps) { return n ? is_odd(n - 1, steps + 2) : steps; }
/* The shift gives 0, but a machine without a shifter needs the stack for it. */
__attribute__((noinline)) static int is_odd(unsigned n, int steps) { return n ? is_even(n - 1, steps + 1 + (n >> 24)) : -steps; }

static volatile unsigned depth = 100000;

int main(void) {
    puts(is_even(depth, 0) == 150000 ? "done" : "wrong");
    return 0;
}
