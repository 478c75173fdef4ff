#include "framer.h"
#include <string.h>

enum { DELIMITER = 0xa5, ESCAPE = 0x5a, FLIP = 0x10, HEADER = 3, MAX_BODY = FRAME_MAX_PAYLOAD + FRAME_OVERHEAD };

static void put16(uint8_t *at, unsigned value) {
    at[0] = (uint8_t)(value >> 8);
    at[1] = (uint8_t)value;
}

static unsigned get16(const uint8_t *at) { return (unsigned)at[0] << 8 | at[1]; }

/* Two running sums modulo 251; the second makes the order of the bytes count. */
static unsigned checksum(const uint8_t *bytes, size_t length) {
    uint32_t plain = 1, weighted = 0;
    for (size_t i = 0; i < length; i++) {
        plain += bytes[i];
        weighted += plain;
    }
    return weighted % 251 << 8 | plain % 251;
}

static uint8_t *escape(uint8_t *out, const uint8_t *bytes, size_t length) {
    while (length--) {
        uint8_t byte = *bytes++;
        if (byte == DELIMITER || byte == ESCAPE) {
            *out++ = ESCAPE;
            byte ^= FLIP;
        }
        *out++ = byte;
    }
    return out;
}

int frame_send(ring *line, unsigned sequence, const uint8_t *payload, size_t length) {
    if (length > FRAME_MAX_PAYLOAD) return FRAME_TOO_LONG;
    uint8_t body[MAX_BODY], wire[2 * MAX_BODY + 1];
    put16(body, sequence);
    body[2] = (uint8_t)length;
    memcpy(body + HEADER, payload, length);
    put16(body + HEADER + length, checksum(body, HEADER + length));
    uint8_t *end = escape(wire, body, length + FRAME_OVERHEAD);
    *end++ = DELIMITER;
    return ring_write(line, wire, (size_t)(end - wire)) ? FRAME_NO_ROOM : FRAME_OK;
}

static int is_sound(const deframer *d) {
    if (d->overflowed || d->escaped || d->length < FRAME_OVERHEAD) return 0;
    if (d->body[2] != d->length - FRAME_OVERHEAD) return 0;
    return get16(d->body + d->length - 2) == checksum(d->body, d->length - 2);
}

static void finish_frame(deframer *d) {
    if (is_sound(d)) {
        d->accepted++;
        d->handler(d->context, get16(d->body), d->body + HEADER, d->body[2]);
    } else {
        d->rejected++;
    }
    d->length = 0;
    d->escaped = d->overflowed = 0;
}

void frame_receive(deframer *d, const uint8_t *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == DELIMITER) {
            finish_frame(d);
        } else if (bytes[i] == ESCAPE) {
            d->escaped = 1;
        } else if (d->length == sizeof d->body) {
            d->overflowed = 1;
        } else {
            d->body[d->length++] = d->escaped ? bytes[i] ^ FLIP : bytes[i];
            d->escaped = 0;
        }
    }
}
