#include "statistics.h"
#include <stdlib.h>

static int ascending(const void *left, const void *right) {
    int a = *(const int *)left, b = *(const int *)right;
    return (a > b) - (a < b);
}

int median(int *values, int count) {
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}
