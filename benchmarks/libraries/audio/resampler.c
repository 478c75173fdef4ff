#include "audio.h"
#include <stdlib.h>
#include <string.h>

enum { GAIN_BITS = 14, MAX_TAPS = 32, MAX_FACTOR = 8 };

struct resampler {
    int up, down, taps, max_block;
    int position, phase; /* The next output lies phase / up past this input. */
    int16_t *filters;    /* A row of taps for each phase. */
    int16_t *window;     /* The last taps - 1 inputs, then the current block. */
};

/* A smoothing kernel, the square of a triangle, scaled to a gain of one. */
static void design_filter(int16_t *filter, int taps, int up, int phase) {
    int32_t shape[MAX_TAPS], total = 0, half = taps * up / 2;
    for (int i = 0; i < taps; i++) {
        int32_t height = half - abs((i + 1) * up - phase - half);
        total += shape[i] = height * height;
    }
    for (int i = 0; i < taps; i++) filter[i] = (int16_t)((shape[i] << GAIN_BITS) / total);
}

resampler *resampler_new(int up, int down, int taps, int max_block) {
    if (up < 1 || up > MAX_FACTOR || down < 1 || down > MAX_FACTOR) return NULL;
    if (taps < 2 || taps > MAX_TAPS || max_block < 1 || max_block > INT16_MAX) return NULL;
    resampler *r = calloc(1, sizeof *r + (size_t)(up * taps + taps - 1 + max_block) * sizeof(int16_t));
    if (!r) return NULL;
    int16_t *storage = (int16_t *)(r + 1);
    *r = (resampler){up, down, taps, max_block, 0, 0, storage, storage + up * taps};
    for (int phase = 0; phase < up; phase++) design_filter(r->filters + phase * taps, taps, up, phase);
    return r;
}

static int16_t convolve(const int16_t *samples, const int16_t *filter, int taps) {
    int32_t sum = 1 << (GAIN_BITS - 1);
    while (taps--) sum += (int32_t)*samples++ * *filter++;
    return saturate(sum >> GAIN_BITS);
}

int resampler_run(resampler *r, const int16_t *in, int count, int16_t *out, int capacity) {
    if (count < 0 || count > r->max_block) return AUDIO_BAD_LENGTH;
    if (count * r->up / r->down >= capacity) return AUDIO_NO_ROOM;
    int made = 0;
    memcpy(r->window + r->taps - 1, in, (size_t)count * sizeof *in);
    while (r->position < count) {
        out[made++] = convolve(r->window + r->position, r->filters + r->phase * r->taps, r->taps);
        for (r->phase += r->down; r->phase >= r->up; r->phase -= r->up) r->position++;
    }
    r->position -= count;
    memmove(r->window, r->window + count, (size_t)(r->taps - 1) * sizeof *in);
    return made;
}

void resampler_free(resampler *r) { free(r); }
