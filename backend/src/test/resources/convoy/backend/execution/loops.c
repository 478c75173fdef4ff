/* Each loop is written twice: once for the optimizer, and once with a volatile counter, which it must leave alone. */
#include <stdio.h>
#include <string.h>

enum { N = 40 };
static int a[N + 4], b[N + 4], c[N + 4], d[N + 4];
static volatile int opaque;

#define BOTH(name, start, ...)                                                                                         \
    __attribute__((noinline)) static int name(int *x, int *y, int n) {                                                 \
        int i, s = start, t = 3;                                                                                       \
        __VA_ARGS__;                                                                                                   \
        return s * 31 + t + i;                                                                                         \
    }                                                                                                                  \
    __attribute__((noinline)) static int name##_plain(volatile int *x, volatile int *y, int n) {                       \
        volatile int i, s = start, t = 3;                                                                              \
        __VA_ARGS__;                                                                                                   \
        return s * 31 + t + i;                                                                                         \
    }

BOTH(dot, 0, for (i = 0; i < n; i++) s += x[i] * y[i])
BOTH(scale, 0, for (i = 0; i < n; i++) x[i] = y[i] * 7 + 1)
BOTH(through_memory, 0, for (i = 0; i < n; i++) x[i + 2] = x[i] * 3 + x[i + 1] % 8)
BOTH(largest, -999, for (i = 0; i < n; i++) if (x[i] * y[i] > s) s = x[i] * y[i], t = i)
BOTH(delay_line, 1, for (i = 0; i < n; i++) { int next = x[i] * y[i] + t; t = s; s = next; })
BOTH(search, 0, for (i = 0; x[i] != x[n]; i++) s ^= y[i] * 5)
BOTH(backwards, 0, for (i = n; i > 0; i--) t = y[i - 1] * y[i], x[i] = t)
BOTH(some, 0, for (i = 0; i < n; i++) if (y[i] & 1) x[s++] = y[i])
BOTH(known_prime, 0, for (i = 0; i < 37; i++) s += x[i] * y[i + 1] + n)
BOTH(nested, 0, for (i = 0; i < n; i++) for (int k = 0; k < 26; k++) s += x[k] * y[i])
BOTH(constants, 0, for (i = 0; i < n; i++) s += x[i] * 40503 / 7 + (unsigned)y[i] % 1009 + x[i] % 16 + y[i] / -3)

#define CHECK(name)                                                                                                    \
    for (int n = 0; n <= N; n += n < 9 ? 1 : 31) {                                                                     \
        fill(n);                                                                                                       \
        if (name(a, b, n) != name##_plain(c, d, n) || memcmp(a, c, sizeof a)) puts(#name);                             \
    }

__attribute__((noinline)) static void fill(int n) {
    for (int i = 0; i < N + 4; i++) {
        opaque = (opaque * 77 + i + n) & 255;
        a[i] = c[i] = i < 12 ? i * 5 - 20 : opaque - 100;
        b[i] = d[i] = (opaque >> 2) - 30;
    }
}

int main(void) {
    CHECK(dot) CHECK(scale) CHECK(largest) CHECK(delay_line) CHECK(search) CHECK(backwards) CHECK(some)
    CHECK(known_prime) CHECK(nested) CHECK(constants)
    for (int n = 0; n < 12; n++) {
        fill(n);
        if (through_memory(a, b, n) != through_memory_plain(c, d, n) || memcmp(a, c, sizeof a)) puts("through_memory");
    }
    puts("done");
    return 0;
}
