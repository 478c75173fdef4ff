/* Recursive functions whose callers can test for the base case, and some whose callers must not. */
#include <stdio.h>

#define CHECK(condition) (void)((condition) || puts(#condition))
#define APART __attribute__((noinline))

static volatile int twelve = 12;
static int entered;

APART static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

/* The result has two words under --abi=c99, and the base case computes it. */
APART static long long paths(int x, int y, long long weight) {
    if (x == 0 || y == 0) return weight + x;
    return paths(x - 1, y, weight) ^ (paths(x, y - 1, weight + 1) + 3);
}

APART static int counted(int n) {
    entered++;
    if (n == 0) return 1;
    return counted(n - 1) + 2 * counted(n - 1 - (n > 1));
}

/* The test needs an argument that is passed on the stack. */
APART static int late(int a, int b, int c, int d, int e, int f, int g, int n) {
    if (n <= 0) return a;
    return late(b, c, d, e, f, g, a, n - 1) - 2 * late(g, a, b, c, d, e, f, n - 2);
}

int main(void) {
    int n = twelve;
    CHECK(fibonacci(n) == 144);
    CHECK(paths(n - 7, n - 8, n) == 41);
    CHECK(counted(n - 6) == 85 && entered == 41);
    CHECK(late(n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n - 5) == -582);
    puts("done");
    return 0;
}
