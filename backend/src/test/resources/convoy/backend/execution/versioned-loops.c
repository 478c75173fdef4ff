/* Loops with run-time counts over pointers that may overlap, against the same loops on volatile memory, which keep their order. */
#include <string.h>
#include "check.h"

enum { SIZE = 200, MIDDLE = 100 };

#define BOTH(name, type, body)                                                                            \
    __attribute__((noinline)) static unsigned name(type *a, type *b, int n) {                             \
        unsigned s = 1;                                                                                   \
        body;                                                                                             \
        return s;                                                                                         \
    }                                                                                                     \
    __attribute__((noinline, minsize)) static unsigned name##_plain(volatile type *a, volatile type *b, int n) { \
        unsigned s = 1;                                                                                   \
        body;                                                                                             \
        return s;                                                                                         \
    }                                                                                                     \
    static int name##_agrees(int apart, int n) {                                                          \
        static type x[SIZE], y[SIZE];                                                                     \
        for (int i = 0; i < SIZE; i++) x[i] = y[i] = i * 37 + n;                                          \
        return name(x + MIDDLE, x + MIDDLE + apart, n) == name##_plain(y + MIDDLE, y + MIDDLE + apart, n) \
            && !memcmp(x, y, sizeof x);                                                                   \
    }

BOTH(forwards, unsigned, for (int i = 0; i < n; i++) a[i] = b[i] * 3 + 1)
BOTH(backwards, unsigned char, for (int i = n; i--;) a[i] += b[i + 1])
BOTH(opposed, unsigned short, for (int i = 0; i < n; i++) s += a[-i] = b[i] ^ 5)
BOTH(strided, unsigned char, for (int i = 0; i < n; i++) a[2 * i] = b[i] + b[i + 2])
BOTH(accumulated, unsigned, for (int i = 0; i < n; i++) *a += b[i])
BOTH(last_value, unsigned, for (int i = 0; i != n; i++) s = a[i] - s)

static volatile const signed char counts[] = {0, 1, 7, 8, 9, 16, 23, 40}, distances[] = {-45, -9, -2, -1, 0, 1, 8, 9, 23, 41};

int main(void) {
    for (unsigned c = 0; c < sizeof counts; c++) {
        for (unsigned d = 0; d < sizeof distances; d++) {
            CHECK(forwards_agrees(distances[d], counts[c]));
            CHECK(backwards_agrees(distances[d], counts[c]));
            CHECK(opposed_agrees(distances[d], counts[c]));
            CHECK(strided_agrees(distances[d], counts[c]));
            CHECK(accumulated_agrees(distances[d], counts[c]));
        }
        CHECK(last_value_agrees(0, counts[c]));
    }
    DONE();
}
