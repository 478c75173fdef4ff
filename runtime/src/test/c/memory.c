/* The mem functions at every alignment, overlap and kind of size, against loops over bytes. */
#include "check.h"
#include <string.h>

enum { SIZE = 152 };
static _Alignas(8) unsigned char actual[SIZE], source[SIZE];
static unsigned char expected[SIZE];

static __attribute__((noinline)) void reset(void) {
    for (int i = 0; i < SIZE; i++) actual[i] = expected[i] = 100 + i, source[i] = 2 + i;
}

static __attribute__((noinline)) int agrees(void) {
    for (int i = 0; i < SIZE; i++)
        if (actual[i] != expected[i]) return 0;
    return 1;
}

int main(void) {
    static const unsigned char offsets[] = {0, 1, 3, 4, 8}, sizes[] = {0, 1, 4, 7, 8, 19, 24, 35, 36, 72, 139};
    for (unsigned s = 0; s < sizeof sizes; s++)
        for (unsigned t = 0; t < sizeof offsets; t++) {
            int size = sizes[s], to = offsets[t];
            reset();
            for (int i = 0; i < size; i++) expected[to + i] = 0xa5;
            CHECK(memset(actual + to, 0x1a5, size) == actual + to && agrees());
            actual[to + size] = 0;
            CHECK(strlen((char *)actual + to) == size);
            for (unsigned f = 0; f < sizeof offsets; f++) {
                int from = offsets[f];
                reset();
                for (int i = 0; i < size; i++) expected[to + i] = 100 + from + i;
                CHECK(memmove(actual + to, actual + from, size) == actual + to && agrees());
                for (int i = 0; i < size; i++) expected[to + i] = 2 + from + i;
                CHECK(memcpy(actual + to, source + from, size) == actual + to && agrees());
                CHECK(memcmp(actual + to, source + from, size) == 0);
                if (size < 2) continue;
                actual[to + size / 2] ^= 1;
                CHECK(memcmp(actual + to, source + from, size) == actual[to + size / 2] - source[from + size / 2]);
                actual[to + size / 2] ^= 1;
                /* The earlier difference decides, whatever the byte order. */
                actual[to + size - 2] = 1;
                actual[to + size - 1] = 255;
                CHECK(memcmp(actual + to, source + from, size) < 0 && memcmp(source + from, actual + to, size) > 0);
            }
        }
    DONE();
}
