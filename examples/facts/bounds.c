/* Every access is checked, but the checks follow from earlier comparisons. -DUNKNOWN leaves out the first of those. */
#include <stdio.h>
#include <stdlib.h>

static int at(const int *items, unsigned length, unsigned index) {
    if (index >= length) abort();
    return items[index];
}

__attribute__((noinline)) int rises(const int *items, unsigned length, unsigned from, unsigned to) {
#ifndef UNKNOWN
    if (to >= length) return 0;
#endif
    int count = 0;
    for (unsigned i = from; i < to; i++) count += at(items, length, i) < at(items, length, i + 1);
    return count;
}

static int items[512];
static volatile unsigned length = 512, from = 0, to = 511;

int main(void) {
    for (int i = 64; i < 512; i += 64) items[i] = i;
    int count = 0;
    for (int round = 0; round < 8; round++) count += rises(items, length, from, to);
    puts(count == 8 * 7 ? "right" : "wrong");
}
