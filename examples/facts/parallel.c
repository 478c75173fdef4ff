/* Only the programmer knows that no two iterations touch the same element. -DUNKNOWN leaves that unsaid. */
#include <stdio.h>

enum { COUNT = 256 };

__attribute__((noinline)) void scatter(int *cells, const unsigned char *order, int count) {
#ifndef UNKNOWN
#pragma clang loop vectorize(assume_safety)
#endif
    for (int i = 0; i < count; i++) cells[order[i]] = cells[order[i]] * 3 + i;
}

static int cells[COUNT];
static unsigned char order[COUNT];
static volatile int count = COUNT;

int main(void) {
    for (int i = 0; i < COUNT; i++) order[i] = i ^ 37;
    for (int round = 0; round < 8; round++) scatter(cells, order, count);
    puts(cells[100 ^ 37] == 100 * 3280 ? "right" : "wrong");
}
