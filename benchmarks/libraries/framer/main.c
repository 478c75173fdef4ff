/* Sends packets over a line that now and then flips a bit, and checks those that arrive. */
#include "framer.h"
#include <stdio.h>
#include <string.h>

enum { POOL = 400, MAX_PACKETS = 100, MAX_PIECE = 64 };

/* Volatile, so that the input and its size are known only at run time. */
static volatile uint32_t seed = 20011;

/* A number from 0 to bound - 1, for bounds up to 65536. */
static unsigned random_below(uint32_t *state, unsigned bound) {
    *state = *state * 0x2c9277b5u + 0x3d4du;
    return (*state >> 16) * bound >> 16;
}

typedef struct {
    const uint8_t *payload[MAX_PACKETS];
    size_t length[MAX_PACKETS];
    unsigned sent, bytes_received, wrong;
} ledger;

static void check_packet(void *context, unsigned sequence, const uint8_t *payload, size_t length) {
    ledger *l = context;
    if (sequence >= l->sent || length != l->length[sequence] || memcmp(payload, l->payload[sequence], length))
        l->wrong++;
    l->bytes_received += (unsigned)length;
}

static void carry_piece(ring *line, deframer *receiver, uint32_t *state) {
    uint8_t piece[MAX_PIECE];
    size_t length = ring_read(line, piece, 1 + random_below(state, MAX_PIECE));
    if (length && !random_below(state, 20)) piece[random_below(state, (unsigned)length)] ^= 4;
    frame_receive(receiver, piece, length);
}

int main(void) {
    static uint8_t pool[POOL];
    static ledger l;
    uint32_t state = seed;
    unsigned packets = MAX_PACKETS - random_below(&state, 20), stalls = 0;
    deframer receiver = {.handler = check_packet, .context = &l};
    ring line;
    if (ring_init(&line, 300 + random_below(&state, 100))) return 1;
    for (int i = 0; i < POOL; i++) pool[i] = (uint8_t)(15 * random_below(&state, 18));
    while (l.sent < packets) {
        l.payload[l.sent] = pool + random_below(&state, POOL - FRAME_MAX_PAYLOAD);
        l.length[l.sent] = random_below(&state, FRAME_MAX_PAYLOAD + 1);
        int status = frame_send(&line, l.sent, l.payload[l.sent], l.length[l.sent]);
        if (status == FRAME_TOO_LONG) return 1;
        if (status == FRAME_OK) l.sent++;
        else stalls++;
        do carry_piece(&line, &receiver, &state);
        while (status == FRAME_NO_ROOM && line.used);
    }
    while (line.used) carry_piece(&line, &receiver, &state);
    printf("%u sent, %u stalls\n", l.sent, stalls);
    printf("%u accepted, %u rejected\n", receiver.accepted, receiver.rejected);
    printf("%u bytes, %u wrong\n", l.bytes_received, l.wrong);
    ring_destroy(&line);
    return l.wrong != 0;
}
