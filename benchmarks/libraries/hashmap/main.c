/* Counts, looks up and removes the names of metrics, and checks the table against a plain array. */
#include "hashmap.h"
#include <stdio.h>
#include <string.h>

enum { MAX_NAMES = 200, NAME_SIZE = 24 };

/* Volatile, so that the input and its size are known only at run time. */
static volatile uint32_t seed = 20011;

/* A number from 0 to bound - 1, for bounds up to 65536. */
static unsigned random_below(uint32_t *state, unsigned bound) {
    *state = *state * 0x2c9277b5u + 0x3d4du;
    return (*state >> 16) * bound >> 16;
}

typedef struct {
    int32_t total, highest;
    const char *busiest;
} summary;

static char names[MAX_NAMES][NAME_SIZE];
static int32_t counts[MAX_NAMES];

static void make_name(char *name, unsigned index) {
    static const char *const groups[8] = {"net.sent.", "net.dropped.", "disk.", "cpu.idle.",
                                          "irq.",      "cache.miss.",  "fan.",  "queue.depth."};
    size_t length = strlen(groups[index % 8]);
    memcpy(name, groups[index % 8], length);
    name[length] = (char)('a' + index / 8);
    name[length + 1] = '\0';
}

static int summarize(void *context, const char *key, int32_t value) {
    summary *s = context;
    s->total += value;
    if (value > s->highest) {
        s->highest = value;
        s->busiest = key;
    }
    return value <= 0;
}

int main(void) {
    uint32_t state = seed;
    unsigned name_count = MAX_NAMES - random_below(&state, 40), removed = 0, wrong = 0;
    hashmap *map = hashmap_new();
    if (!map) return 1;
    for (unsigned i = 0; i < name_count; i++) make_name(names[i], i);
    for (unsigned steps = 1000 + random_below(&state, 100); steps; steps--) {
        unsigned i = random_below(&state, name_count), action = random_below(&state, 8);
        if (action < 4) {
            int32_t *value = hashmap_insert(map, names[i]);
            if (!value) return 1;
            wrong += ++*value != ++counts[i];
        } else if (action < 7) {
            const int32_t *value = hashmap_find(map, names[i]);
            wrong += (value ? *value : 0) != counts[i];
        } else {
            int found = hashmap_remove(map, names[i]);
            wrong += found != (counts[i] > 0);
            removed += (unsigned)found;
            counts[i] = 0;
        }
    }
    summary s = {0, 0, ""};
    wrong += hashmap_each(map, summarize, &s) != 0;
    printf("%u keys, %u removed, %u wrong\n", (unsigned)hashmap_size(map), removed, wrong);
    printf("total %d, busiest %s with %d\n", (int)s.total, s.busiest, (int)s.highest);
    hashmap_free(map);
    return wrong != 0;
}
