/* Bit streams, most significant bit first. An overrun is remembered, to be checked later. */
#ifndef BITS_H
#define BITS_H
#include <stdint.h>

typedef struct {
    uint8_t *at, *end;
    uint32_t pending;
    int count, overrun;
} bit_writer;

typedef struct {
    const uint8_t *at, *end;
    uint32_t pending;
    int count, overrun;
} bit_reader;

/* Widths go up to 24 bits. */
static inline void put_bits(bit_writer *w, uint32_t value, int width) {
    w->pending = w->pending << width | value;
    for (w->count += width; w->count >= 8; w->count -= 8) {
        if (w->at == w->end) w->overrun = 1;
        else *w->at++ = (uint8_t)(w->pending >> (w->count - 8));
    }
}

static inline uint32_t get_bits(bit_reader *r, int width) {
    for (; r->count < width; r->count += 8) {
        r->pending <<= 8;
        if (r->at == r->end) r->overrun = 1;
        else r->pending |= *r->at++;
    }
    r->count -= width;
    return r->pending >> r->count & ((1u << width) - 1);
}

#endif
