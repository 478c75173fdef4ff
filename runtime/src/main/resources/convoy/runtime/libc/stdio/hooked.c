/*
 * Output for a program that defines _write. The linker then substitutes each X__hooked for X, so that other programs
 * need not pay for a call and a buffer in front of the STDOUT operation.
 */
#include "../internal.h"
#include "format.h"
#include "stream.h"
#include <stdio.h>
#include <string.h>
#include <sys/types.h>

ssize_t _write(int descriptor, const void *bytes, size_t size);

/* Returns how many bytes went out before the hook failed. */
COMPACT static size_t send(FILE *stream, const void *bytes, size_t size) {
    size_t sent = 0;
    while (sent < size) {
        int taken = _write(stream->descriptor, (const char *)bytes + sent, size - sent);
        if (taken <= 0) return stream->failed = 1, sent;
        sent += taken;
    }
    return size;
}

int fputc__hooked(int c, FILE *stream) {
    unsigned char byte = c;
    return send(stream, &byte, 1) ? byte : EOF;
}

int fputs__hooked(const char *text, FILE *stream) {
    size_t length = strlen(text);
    return send(stream, text, length) == length ? 1 : EOF;
}

COMPACT size_t fwrite__hooked(const void *items, size_t size, size_t count, FILE *stream) {
    size_t sent = send(stream, items, size * count), whole = 0;
    if (sent == size * count) return size ? count : 0;
    for (; sent >= size; sent -= size) whole++;
    return whole;
}

int putchar__hooked(int c) { return fputc__hooked(c, stdout); }

int puts__hooked(const char *text) { return fputs__hooked(text, stdout) == EOF ? EOF : fputs__hooked("\n", stdout); }

void lwpr_print_str__hooked(const char *text) { fputs__hooked(text, stdout); }

/* Gathers the characters of one call of printf. */
typedef struct {
    sink base;
    FILE *stream;
    size_t used;
    int failed;
    char text[64];
} batch;

COMPACT static void flush(batch *pending) {
    pending->failed = pending->failed || send(pending->stream, pending->text, pending->used) < pending->used;
    pending->used = 0;
}

static void gather(sink *out, int c) {
    batch *pending = (batch *)out;
    pending->text[pending->used++] = c;
    if (pending->used == sizeof pending->text) flush(pending);
}

COMPACT int vfprintf__hooked(FILE *stream, const char *format, va_list arguments) {
    batch pending;
    pending.base = (sink){gather};
    pending.stream = stream;
    pending.used = pending.failed = 0;
    int count = __convoy_format(&pending.base, format, arguments);
    flush(&pending);
    return pending.failed ? -1 : count;
}

int vprintf__hooked(const char *format, va_list arguments) { return vfprintf__hooked(stdout, format, arguments); }
