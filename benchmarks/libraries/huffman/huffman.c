#include "huffman.h"
#include "bits.h"
#include <stdlib.h>
#include <string.h>

/* Symbol 256 + n repeats the last byte n + MIN_RUN times. No block is long enough to exceed MAX_BITS. */
enum { MIN_RUN = 2, RUNS = 16, SYMBOLS = 256 + RUNS, MAX_BITS = 24, WIDTH_BITS = 5 };

typedef struct {
    uint32_t weight[2 * SYMBOLS], code[SYMBOLS];
    uint16_t parent[2 * SYMBOLS];
    uint8_t width[2 * SYMBOLS];
    uint16_t symbols[];
} encoder;

static size_t find_runs(const uint8_t *in, size_t length, uint16_t *symbols) {
    size_t count = 0;
    for (size_t at = 0; at < length;) {
        size_t run = 0;
        while (at && at + run < length && run < MIN_RUN + RUNS - 1 && in[at + run] == in[at - 1]) run++;
        symbols[count++] = (uint16_t)(run >= MIN_RUN ? 256 + run - MIN_RUN : in[at]);
        at += run >= MIN_RUN ? run : 1;
    }
    return count;
}

/* Inserts a node into a list that is sorted with the lightest last. */
static void enqueue(uint16_t *list, int count, const uint32_t *weight, int node) {
    for (; count && weight[list[count - 1]] < weight[node]; count--) list[count] = list[count - 1];
    list[count] = (uint16_t)node;
}

static void choose_widths(encoder *e) {
    uint16_t list[SYMBOLS];
    int count = 0, node = SYMBOLS;
    for (int s = 0; s < SYMBOLS; s++)
        if (e->weight[s]) enqueue(list, count++, e->weight, s);
    if (count == 1) e->width[list[0]] = 1;
    for (; count > 1; count--, node++) {
        int a = list[count - 1], b = list[count - 2];
        e->weight[node] = e->weight[a] + e->weight[b];
        e->parent[a] = e->parent[b] = (uint16_t)node;
        enqueue(list, count - 2, e->weight, node);
    }
    while (node--)
        if (e->parent[node]) e->width[node] = e->width[e->parent[node]] + 1;
}

/* Counts the codes of each width, and sorts the symbols by width. */
static void rank_symbols(const uint8_t *width, uint16_t *per_width, uint16_t *ranked) {
    uint16_t next[MAX_BITS + 1] = {0};
    memset(per_width, 0, sizeof next);
    for (int s = 0; s < SYMBOLS; s++) per_width[width[s]]++;
    for (int w = 1; w < MAX_BITS; w++) next[w + 1] = next[w] + per_width[w];
    for (int s = 0; s < SYMBOLS; s++)
        if (width[s]) ranked[next[width[s]]++] = (uint16_t)s;
}

long huff_compress(const uint8_t *in, size_t length, uint8_t *out, size_t capacity) {
    if (length > HUFF_MAX_BLOCK) return HUFF_TOO_LONG;
    encoder *e = malloc(sizeof *e + length * sizeof *e->symbols);
    if (!e) return HUFF_NO_MEMORY;
    memset(e, 0, sizeof *e);
    size_t count = find_runs(in, length, e->symbols);
    for (size_t i = 0; i < count; i++) e->weight[e->symbols[i]]++;
    choose_widths(e);

    uint16_t per_width[MAX_BITS + 1], ranked[SYMBOLS], *symbol = ranked;
    rank_symbols(e->width, per_width, ranked);
    for (uint32_t w = 1, code = 0; w <= MAX_BITS; w++, code <<= 1)
        for (int n = per_width[w]; n; n--) e->code[*symbol++] = code++;

    bit_writer w = {out, out + capacity, 0, 0, 0};
    put_bits(&w, (uint32_t)length, 16);
    for (int s = 0; s < SYMBOLS; s++) {
        put_bits(&w, e->width[s] != 0, 1);
        if (e->width[s]) put_bits(&w, e->width[s], WIDTH_BITS);
    }
    for (size_t i = 0; i < count; i++) put_bits(&w, e->code[e->symbols[i]], e->width[e->symbols[i]]);
    put_bits(&w, 0, 7);
    free(e);
    return w.overrun ? HUFF_NO_ROOM : w.at - out;
}

static int get_symbol(bit_reader *r, const uint16_t *per_width, const uint16_t *ranked) {
    uint32_t rank = 0;
    for (int w = 1; w <= MAX_BITS; w++) {
        rank = rank << 1 | get_bits(r, 1);
        if (rank < per_width[w]) return ranked[rank];
        rank -= per_width[w];
        ranked += per_width[w];
    }
    return HUFF_CORRUPT;
}

long huff_expand(const uint8_t *in, size_t length, uint8_t *out, size_t capacity) {
    bit_reader r = {in, in + length, 0, 0, 0};
    size_t size = get_bits(&r, 16);
    if (size > capacity) return HUFF_NO_ROOM;
    uint8_t width[SYMBOLS];
    for (int s = 0; s < SYMBOLS; s++) {
        width[s] = get_bits(&r, 1) ? (uint8_t)get_bits(&r, WIDTH_BITS) : 0;
        if (width[s] > MAX_BITS || r.overrun) return HUFF_CORRUPT;
    }
    uint16_t per_width[MAX_BITS + 1], ranked[SYMBOLS];
    rank_symbols(width, per_width, ranked);
    for (size_t at = 0; at < size;) {
        int symbol = get_symbol(&r, per_width, ranked);
        if (symbol < 0 || r.overrun) return HUFF_CORRUPT;
        if (symbol < 256) {
            out[at++] = (uint8_t)symbol;
            continue;
        }
        size_t run = (size_t)symbol - 256 + MIN_RUN;
        if (!at || run > size - at) return HUFF_CORRUPT;
        memset(out + at, out[at - 1], run);
        at += run;
    }
    return (long)size;
}
