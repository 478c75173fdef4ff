#include "check.h"
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

extern char *__heap_end;

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static void keeps_contents(void) {
    enum { SLOTS = 16 };
    unsigned char *blocks[SLOTS] = {0};
    int sizes[SLOTS] = {0};
    for (int round = 0; round < 300; round++) {
        int slot = rand() % SLOTS, size = rand() % 64 + 1, action = rand() % 4, kept = 0;
        if (action == 0) {
            kept = size < sizes[slot] ? size : sizes[slot];
            blocks[slot] = realloc(blocks[slot], size);
        } else {
            for (int i = 0; i < sizes[slot]; i++) CHECK(blocks[slot][i] == slot);
            free(blocks[slot]);
            blocks[slot] = action == 1 ? aligned_alloc(64, size) : malloc(size);
        }
        CHECK((uintptr_t)blocks[slot] % (action == 1 ? 64 : 8) == 0);
        memset(blocks[slot] + kept, slot, size - kept);
        sizes[slot] = size;
    }
    for (int slot = 0; slot < SLOTS; slot++) free(blocks[slot]);
}

int main(void) {
    char *first = malloc(20), *end = __heap_end;
    keeps_contents();
    CHECK(__heap_end == end);

    memset(first, 1, 20);
    free(first);
    char *zeroed = calloc(4, 5);
    CHECK(zeroed == first && !zeroed[0] && !zeroed[19]);
    CHECK(!malloc(SIZE_MAX) && errno == ENOMEM && !calloc(SIZE_MAX / 2 + 2, 2) && !realloc(zeroed, SIZE_MAX - 3));
    char on_stack;
    CHECK(!malloc((uintptr_t)&on_stack - (uintptr_t)__heap_end));

    int numbers[50];
    for (int i = 0; i < 50; i++) numbers[i] = i * 37 % 50 * 2;
    qsort(numbers, 50, sizeof *numbers, ascending);
    for (int key = 0; key < 100; key++)
        CHECK(bsearch(&key, numbers, 50, sizeof *numbers, ascending) == (key % 2 ? NULL : &numbers[key / 2]));
    char words[][3] = {"to", "be", "or", "be"};
    qsort(words, 4, 3, (int (*)(const void *, const void *))strcmp);
    CHECK(!memcmp(words, "be\0be\0or\0to", 12));
    DONE();
}
