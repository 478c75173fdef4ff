/* Self-checking test programs print the line of each failed check, and "done" at the end. */
#include <stdio.h>

static __attribute__((noinline)) void failed(int line) {
    if (line >= 10) failed(line / 10);
    else fputs("\nfailed at line ", stdout);
    putchar('0' + line % 10);
}

#define CHECK(condition) ((condition) ? (void)0 : failed(__LINE__))
#define DONE() return puts("done"), 0
