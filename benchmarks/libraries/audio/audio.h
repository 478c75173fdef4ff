/* A four-bit adaptive differential codec and a polyphase resampler, for 16-bit mono sound. */
#ifndef AUDIO_H
#define AUDIO_H
#include <stddef.h>
#include <stdint.h>

enum { AUDIO_BAD_LENGTH = -1, AUDIO_NO_ROOM = -2 };
enum { CODEC_ORDER = 4 };

typedef struct {
    int32_t step;
    int16_t history[CODEC_ORDER], weight[CODEC_ORDER];
} codec;

typedef struct resampler resampler;

/* Two samples make one byte. Both directions return the length of their output, or a negative error. */
void codec_reset(codec *c);
int codec_encode(codec *c, const int16_t *samples, int count, uint8_t *out, int capacity);
int codec_decode(codec *c, const uint8_t *in, int length, int16_t *samples, int capacity);

/* Changes the rate by up / down, in blocks of at most max_block samples. Returns NULL on failure. */
resampler *resampler_new(int up, int down, int taps, int max_block);
int resampler_run(resampler *r, const int16_t *in, int count, int16_t *out, int capacity);
void resampler_free(resampler *r);

static inline int32_t clamp(int32_t value, int32_t low, int32_t high) {
    return value < low ? low : value > high ? high : value;
}

static inline int16_t saturate(int32_t value) { return (int16_t)clamp(value, INT16_MIN, INT16_MAX); }

#endif
