#include "statistics.h"
#include <stdio.h>

static int readings[] = {21, 19, 250, 22, 18, 20, 23};
enum { COUNT = sizeof readings / sizeof *readings };

int main(void) {
    printf("mean %d\n", mean(readings, COUNT));
    printf("median %d\n", median(readings, COUNT));
    return 0;
}
