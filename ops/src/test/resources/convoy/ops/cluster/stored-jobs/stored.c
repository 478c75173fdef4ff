#include <stdio.h>

int main(void) {
    volatile double third = 1.0 / 3;
    printf("%s %d %d %.9f\n", JOB, (int) sizeof(long long), (int) sizeof(double), third);
}
