/* Searches a generated log, in which each pattern should find the lines of one kind. */
#include "pattern.h"
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { KINDS = 4, MAX_LINES = 24, LINE_SIZE = 48 };

/* Volatile, so that the input and its size are known only at run time. */
static volatile uint32_t seed = 20011;

/* A number from 0 to bound - 1, for bounds up to 65536. */
static unsigned random_below(uint32_t *state, unsigned bound) {
    *state = *state * 0x2c9277b5u + 0x3d4du;
    return (*state >> 16) * bound >> 16;
}

/* Each # becomes a digit. */
static const char *const lines[KINDS] = {"##:## firmware v#.##.### loaded\n", "##:## probe_# reads -##.# C\n",
                                         "##:## wrote logs/day##/trace.#.bin\n",
                                         "##:## warning: fan # slow, code=E##\n"};
static const char *const sources[KINDS] = {"v(\\d+)\\.(\\d+)\\.(\\d+)", "(-?[0-9]+\\.?\\d*) [CF]$",
                                           "/([^/ ]+)\\.bin$", "^[0-9:]+ w.*:.* (\\w+)=(\\w+)"};

static int hash_groups(void *context, const span *groups, int count) {
    uint32_t *hash = context;
    for (int i = 1; i < count; i++)
        for (const char *c = groups[i].start; c < groups[i].end; c++) *hash = *hash * 37 + (unsigned char)*c;
    return 0;
}

int main(void) {
    static char text[MAX_LINES * LINE_SIZE];
    uint32_t state = seed;
    int planted[KINDS] = {0}, wrong = 0;
    char *end = text;
    for (unsigned left = MAX_LINES - random_below(&state, 4); left; left--) {
        unsigned kind = random_below(&state, KINDS);
        planted[kind]++;
        for (const char *c = lines[kind]; *c; c++) *end++ = *c == '#' ? (char)('0' + random_below(&state, 10)) : *c;
    }
    for (int kind = 0; kind < KINDS; kind++) {
        uint32_t hash = 0;
        pattern *p = pattern_compile(sources[kind]);
        if (!p) return 1;
        int found = pattern_scan(p, text, strlen(text), hash_groups, &hash);
        printf("%d of %d found, hash %08x\n", found, planted[kind], (unsigned)hash);
        wrong += found != planted[kind];
        pattern_free(p);
    }
    pattern *unclosed = pattern_compile("(\\d+[a-f");
    printf("malformed pattern %s\n", unclosed ? "ACCEPTED" : "refused");
    return wrong || unclosed;
}
