/* Packets over a serial line: a ring buffer, and frames with escapes and a checksum. */
#ifndef FRAMER_H
#define FRAMER_H
#include <stddef.h>
#include <stdint.h>

enum { FRAME_OK, FRAME_TOO_LONG, FRAME_NO_ROOM };
enum { FRAME_MAX_PAYLOAD = 96, FRAME_OVERHEAD = 5 }; /* Two bytes of sequence, one of length, two of checksum. */

typedef struct {
    uint8_t *data;
    size_t capacity, start, used;
} ring;

typedef void (*frame_handler)(void *context, unsigned sequence, const uint8_t *payload, size_t length);

/* Starts as zeros, but for the handler and its context. */
typedef struct {
    frame_handler handler;
    void *context;
    unsigned accepted, rejected;
    int escaped, overflowed;
    size_t length;
    uint8_t body[FRAME_MAX_PAYLOAD + FRAME_OVERHEAD];
} deframer;

int ring_init(ring *r, size_t capacity);
void ring_destroy(ring *r);
/* Writes all of the bytes, or none and returns -1. */
int ring_write(ring *r, const uint8_t *bytes, size_t length);
/* Returns how many bytes it read. */
size_t ring_read(ring *r, uint8_t *bytes, size_t limit);

int frame_send(ring *line, unsigned sequence, const uint8_t *payload, size_t length);
/* Takes the stream in pieces of any size, and calls the handler for each sound frame. */
void frame_receive(deframer *d, const uint8_t *bytes, size_t length);

#endif
