/* Minifies a generated document, and checks that the result holds the same events. */
#include "json.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Volatile, so that the input and its size are known only at run time. */
static volatile uint32_t seed = 20011;

/* A number from 0 to bound - 1, for bounds up to 65536. */
static unsigned random_below(uint32_t *state, unsigned bound) {
    *state = *state * 0x2c9277b5u + 0x3d4du;
    return (*state >> 16) * bound >> 16;
}

typedef struct {
    char *data;
    size_t length, capacity;
    int needs_comma;
} buffer;

typedef struct {
    unsigned events;
    uint32_t hash;
} digest;

static int append(buffer *b, const char *text, size_t length) {
    if (length > b->capacity - b->length) return -1;
    memcpy(b->data + b->length, text, length);
    b->length += length;
    return 0;
}

static int append_text(buffer *b, const char *text) { return append(b, text, strlen(text)); }

static int generate(buffer *b, uint32_t *state) {
    static const char *const members[] = {
        "\"name\": \"north pump \\\"B\\\"\"", "\"online\": true", "\"fault\": null", "\"serial\": 90417736",
        "\"levels\": [12, -340, 5067, 0, 88]", "\"limits\": {\"low\": -40, \"high\": 125, \"latched\": false}",
        "\"route\": [[3, 14], [15, 9], []]", "\"note\": \"valve replaced\\nnext check in spring\""};
    int error = append_text(b, "[");
    for (unsigned records = 20 + random_below(state, 4); records--;) {
        error |= append_text(b, "\n  {");
        for (unsigned left = 2 + random_below(state, 5); left--;) {
            error |= append_text(b, members[random_below(state, 8)]);
            error |= append_text(b, left ? ",\n   " : "}");
        }
        error |= append_text(b, records ? "," : "\n]\n");
    }
    return error;
}

static int minify(void *context, const json_event *event) {
    buffer *out = context;
    if (out->needs_comma && event->kind != JSON_CLOSE && append(out, ",", 1)) return -1;
    out->needs_comma = event->kind != JSON_OPEN && event->kind != JSON_KEY;
    if (append(out, event->text, event->length)) return -1;
    return event->kind == JSON_KEY ? append(out, ":", 1) : 0;
}

static int summarize(void *context, const json_event *event) {
    digest *d = context;
    d->events++;
    d->hash = d->hash * 37 + (uint32_t)event->kind + ((uint32_t)event->length << 3) + (uint32_t)event->number;
    return 0;
}

int main(void) {
    uint32_t state = seed;
    size_t capacity = 6000 + random_below(&state, 500), offset;
    buffer loose = {malloc(capacity), 0, capacity, 0}, tight = {malloc(capacity), 0, capacity, 0};
    digest before = {0, 0}, after = {0, 0};
    if (!loose.data || !tight.data || generate(&loose, &state)) return 1;
    if (json_parse(loose.data, loose.length, summarize, &before, &offset)) return 1;
    if (json_parse(loose.data, loose.length, minify, &tight, &offset)) return 1;
    if (json_parse(tight.data, tight.length, summarize, &after, &offset)) return 1;
    int same = before.events == after.events && before.hash == after.hash;
    printf("%u bytes minified to %u\n", (unsigned)loose.length, (unsigned)tight.length);
    printf("%u events, hash %08x, round trip %s\n", after.events, (unsigned)after.hash, same ? "ok" : "FAILED");

    tight.data[tight.length / 2] = '\1';
    json_status status = json_parse(tight.data, tight.length, summarize, &after, &offset);
    printf("damaged: error %d at %u\n", (int)status, (unsigned)offset);
    free(loose.data);
    free(tight.data);
    return !same;
}
