#include <stdio.h>
volatile double half = 0.5;
int main(void) {
    printf("%d %d %.2f\n", (int)sizeof(long long), (int)sizeof(double), half * 3);
    return 0;
}
