#include "audio.h"
#include <string.h>

enum { WEIGHT_BITS = 12, MAX_WEIGHT = 3 << WEIGHT_BITS, LEARNING_RATE = 6, MIN_STEP = 16, MAX_STEP = 8000, SIGN = 8 };

void codec_reset(codec *c) {
    memset(c, 0, sizeof *c);
    c->step = MIN_STEP;
    c->weight[0] = 1 << WEIGHT_BITS;
}

static int32_t predict(const codec *c) {
    int32_t sum = 0;
    for (int i = 0; i < CODEC_ORDER; i++) sum += (int32_t)c->history[i] * c->weight[i];
    return saturate(sum >> WEIGHT_BITS);
}

static unsigned quantize(int32_t error, int32_t step) {
    unsigned code = error < 0 ? SIGN : 0;
    if (code) error = -error;
    for (int bit = 2; bit >= 0; bit--) {
        if (error < step << bit) continue;
        error -= step << bit;
        code |= 1u << bit;
    }
    return code;
}

/* Rebuilds a sample and adapts to it. Both ends do this, and so stay in step. */
static int16_t advance(codec *c, int32_t prediction, unsigned code) {
    static const uint8_t growth[8] = {57, 59, 62, 65, 72, 86, 108, 140}; /* In 64ths. */
    int32_t size = c->step * (int32_t)(code & 7) + (c->step >> 1);
    int negative = (code & SIGN) != 0;
    int16_t sample = saturate(negative ? prediction - size : prediction + size);
    for (int i = 0; i < CODEC_ORDER; i++) {
        int change = (c->history[i] < 0) == negative ? LEARNING_RATE : -LEARNING_RATE;
        c->weight[i] = (int16_t)clamp(c->weight[i] + change, -MAX_WEIGHT, MAX_WEIGHT);
    }
    for (int i = CODEC_ORDER - 1; i; i--) c->history[i] = c->history[i - 1];
    c->history[0] = sample;
    c->step = clamp(c->step * growth[code & 7] >> 6, MIN_STEP, MAX_STEP);
    return sample;
}

static unsigned encode_sample(codec *c, int16_t sample) {
    int32_t prediction = predict(c);
    unsigned code = quantize(sample - prediction, c->step);
    advance(c, prediction, code);
    return code;
}

int codec_encode(codec *c, const int16_t *samples, int count, uint8_t *out, int capacity) {
    if (count < 0 || count % 2) return AUDIO_BAD_LENGTH;
    if (count / 2 > capacity) return AUDIO_NO_ROOM;
    for (int i = 0; i < count; i += 2) {
        unsigned first = encode_sample(c, samples[i]);
        *out++ = (uint8_t)(first << 4 | encode_sample(c, samples[i + 1]));
    }
    return count / 2;
}

int codec_decode(codec *c, const uint8_t *in, int length, int16_t *samples, int capacity) {
    if (length < 0) return AUDIO_BAD_LENGTH;
    if (length > capacity / 2) return AUDIO_NO_ROOM;
    for (int i = 0; i < length; i++) {
        *samples++ = advance(c, predict(c), in[i] >> 4);
        *samples++ = advance(c, predict(c), in[i] & 15);
    }
    return 2 * length;
}
