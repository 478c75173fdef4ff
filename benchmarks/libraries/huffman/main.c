/* Compresses and expands something like a scanned page: blank stretches between grey marks. */
#include "huffman.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Volatile, so that the input and its size are known only at run time. */
static volatile uint32_t seed = 20011;

/* A number from 0 to bound - 1, for bounds up to 65536. */
static unsigned random_below(uint32_t *state, unsigned bound) {
    *state = *state * 0x2c9277b5u + 0x3d4du;
    return (*state >> 16) * bound >> 16;
}

static void generate(uint8_t *page, size_t length, uint32_t *state) {
    for (size_t at = 0; at < length;) {
        for (unsigned n = random_below(state, 14); n && at < length; n--) page[at++] = 255;
        for (unsigned n = random_below(state, 12); n && at < length; n--) {
            unsigned spread = 1 + random_below(state, 40);
            page[at++] = (uint8_t)(3 * random_below(state, spread));
        }
    }
}

int main(void) {
    uint32_t state = seed, hash = 0;
    size_t length = 2400 + random_below(&state, 200);
    uint8_t *page = malloc(length), *packed = malloc(length), *copy = malloc(length);
    if (!page || !packed || !copy) return 1;
    generate(page, length, &state);
    long size = huff_compress(page, length, packed, length);
    if (size < 0) return 1;
    for (long i = 0; i < size; i++) hash = hash * 37 + packed[i];
    int same = huff_expand(packed, (size_t)size, copy, length) == (long)length && !memcmp(page, copy, length);
    printf("%u bytes packed to %ld, hash %08x\n", (unsigned)length, size, (unsigned)hash);
    printf("round trip %s\n", same ? "ok" : "FAILED");
    printf("truncated: error %ld\n", huff_expand(packed, (size_t)size / 4, copy, length));
    free(page);
    free(packed);
    free(copy);
    return !same;
}
