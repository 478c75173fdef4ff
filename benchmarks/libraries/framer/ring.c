#include "framer.h"
#include <stdlib.h>
#include <string.h>

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static size_t wrap(const ring *r, size_t index) { return index < r->capacity ? index : index - r->capacity; }

int ring_init(ring *r, size_t capacity) {
    *r = (ring){malloc(capacity), capacity, 0, 0};
    return r->data ? 0 : -1;
}

void ring_destroy(ring *r) { free(r->data); }

int ring_write(ring *r, const uint8_t *bytes, size_t length) {
    if (length > r->capacity - r->used) return -1;
    size_t end = wrap(r, r->start + r->used), first = smaller(length, r->capacity - end);
    memcpy(r->data + end, bytes, first);
    memcpy(r->data, bytes + first, length - first);
    r->used += length;
    return 0;
}

size_t ring_read(ring *r, uint8_t *bytes, size_t limit) {
    size_t length = smaller(limit, r->used), first = smaller(length, r->capacity - r->start);
    memcpy(bytes, r->data + r->start, first);
    memcpy(bytes + first, r->data, length - first);
    r->start = wrap(r, r->start + length);
    r->used -= length;
    return length;
}
