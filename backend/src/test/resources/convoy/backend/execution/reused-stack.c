/* Variable-length arrays in successive blocks are different objects in the same memory. */
#include "check.h"

static volatile int four = 4, three = 3;
static void *volatile escaped;

/* The first array is read by a long chain of loads, which the stores to the second could overtake. */
#define SUCCESSIVE(name, type, escapes)                             \
    __attribute__((noinline)) int name(int length, int at) {        \
        int found;                                                  \
        {                                                           \
            int first[length];                                      \
            if (escapes) escaped = first;                           \
            for (int i = 0; i < 4; i++) first[i] = at ^ i;          \
            found = first[first[first[first[at - 1] & 3] & 3] & 3]; \
        }                                                           \
        {                                                           \
            type second[length];                                    \
            escaped = second;                                       \
            type *items = escaped;                                  \
            for (int i = 0; i < 4; i++) items[i] = at;              \
            return 10 * found + (second[at] == at);                 \
        }                                                           \
    }

SUCCESSIVE(unescaped_then_escaped, int, 0)
SUCCESSIVE(of_different_types, float, 1)

int main(void) {
    CHECK(unescaped_then_escaped(four, three - 1) == 11);
    CHECK(of_different_types(four, three - 1) == 11);
    DONE();
}
