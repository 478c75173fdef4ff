/* Every constant distance, against shifting by one bit at a time. */
#include <stdio.h>

static volatile unsigned values[] = {0x9e3779b9, 0x61c88647, 0xffffffff, 1};

#define FOUR(each, n) each(n) each(n + 1) each(n + 2) each(n + 3)
#define ALL(each) FOUR(each, 0) FOUR(each, 4) FOUR(each, 8) FOUR(each, 12) \
    FOUR(each, 16) FOUR(each, 20) FOUR(each, 24) FOUR(each, 28)

#define CHECK(n) \
    if (x << (n) != left || x >> (n) != right || (int)x >> (n) != signed_right || \
        __builtin_rotateleft32(x, n) != rotated) \
        puts(#n); \
    left += left; \
    right >>= 1; \
    signed_right >>= 1; \
    rotated += rotated + ((int)rotated < 0);

int main(void) {
    for (int i = 0; i < 4; i++) {
        unsigned x = values[i];
        volatile unsigned left = x, right = x, rotated = x;
        volatile int signed_right = x;
        ALL(CHECK)
    }
    puts("done");
    return 0;
}
