/* Sends a noisy tone through the codec block by block, and raises its rate by half. */
#include "audio.h"
#include <stdio.h>
#include <stdlib.h>

enum { MAX_BLOCK = 160, MAX_OUTPUT = 2 * MAX_BLOCK };

/* Volatile, so that the input and its size are known only at run time. */
static volatile uint32_t seed = 20011;

/* A number from 0 to bound - 1, for bounds up to 65536. */
static unsigned random_below(uint32_t *state, unsigned bound) {
    *state = *state * 0x2c9277b5u + 0x3d4du;
    return (*state >> 16) * bound >> 16;
}

int main(void) {
    uint32_t state = seed, hash = 0, signal = 0, noise = 0;
    int32_t level = 0, slope = 12000;
    int taken = 0, given = 0;
    codec sender, receiver;
    codec_reset(&sender);
    codec_reset(&receiver);
    resampler *r = resampler_new(3, 2, 10 + (int)random_below(&state, 6), MAX_BLOCK);
    if (!r) return 1;
    for (unsigned blocks = 12 + random_below(&state, 3); blocks; blocks--) {
        int16_t input[MAX_BLOCK], decoded[MAX_BLOCK], output[MAX_OUTPUT];
        uint8_t packet[MAX_BLOCK / 2];
        int count = MAX_BLOCK - 2 * (int)random_below(&state, 32), pitch = 12 + (int)random_below(&state, 40);
        for (int i = 0; i < count; i++) {
            level += slope * pitch >> 8;
            slope -= level * pitch >> 8;
            input[i] = saturate(level + (int32_t)random_below(&state, 200));
        }
        int length = codec_encode(&sender, input, count, packet, sizeof packet);
        if (codec_decode(&receiver, packet, length, decoded, MAX_BLOCK) != count) return 1;
        int made = resampler_run(r, decoded, count, output, MAX_OUTPUT);
        if (made < 0) return 1;
        for (int i = 0; i < count; i++) {
            signal += (uint32_t)abs(input[i]);
            noise += (uint32_t)abs(input[i] - decoded[i]);
        }
        for (int i = 0; i < made; i++) hash = hash * 37 + (uint16_t)output[i];
        taken += count;
        given += made;
    }
    int faithful = noise < signal / 32 && sender.step == receiver.step;
    printf("%d samples resampled to %d, hash %08x\n", taken, given, (unsigned)hash);
    printf("signal %u, noise %u, round trip %s\n", (unsigned)signal, (unsigned)noise, faithful ? "ok" : "FAILED");
    resampler_free(r);
    return !faithful;
}
