/*
 * Output through descriptors. The linker substitutes each X__streams for X in a program that has more output streams
 * than stdout, and each X__hooked too where stdout may not be the STDOUT operation. Other programs thus need not pay
 * for a call and a buffer in front of that operation.
 */
#include "../internal.h"
#include "format.h"
#include "stream.h"
#include <stdio.h>
#include <string.h>
#include <sys/types.h>

ssize_t _write(int descriptor, const void *bytes, size_t size);

/* For a program that opens no file. */
int __convoy_write_stream(FILE *stream, const void *bytes, size_t size) { return _write(stream->descriptor, bytes, size); }

/* Returns how many bytes went out before a write failed. */
COMPACT static size_t send(FILE *stream, const void *bytes, size_t size) {
    size_t sent = 0;
    while (sent < size) {
        int taken = __convoy_write_stream(stream, (const char *)bytes + sent, size - sent);
        if (taken <= 0) return stream->failed = 1, sent;
        sent += taken;
    }
    return size;
}

int fputc__streams(int c, FILE *stream) {
    unsigned char byte = c;
    return send(stream, &byte, 1) ? byte : EOF;
}

int fputs__streams(const char *text, FILE *stream) {
    size_t length = strlen(text);
    return send(stream, text, length) == length ? 1 : EOF;
}

COMPACT size_t fwrite__streams(const void *items, size_t size, size_t count, FILE *stream) {
    size_t sent = send(stream, items, size * count), whole = 0;
    if (sent == size * count) return size ? count : 0;
    for (; sent >= size; sent -= size) whole++;
    return whole;
}

void __convoy_print_error__streams(const char *text) { fputs__streams(text, stderr); }

int putchar__hooked(int c) { return fputc__streams(c, stdout); }

int puts__hooked(const char *text) { return fputs__streams(text, stdout) == EOF ? EOF : fputs__streams("\n", stdout); }

void lwpr_print_str__hooked(const char *text) { fputs__streams(text, stdout); }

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

COMPACT int vfprintf__streams(FILE *stream, const char *format, va_list arguments) {
    batch pending;
    pending.base = (sink){gather};
    pending.stream = stream;
    pending.used = pending.failed = 0;
    int count = __convoy_format(&pending.base, format, arguments);
    flush(&pending);
    return pending.failed ? -1 : count;
}

int vprintf__hooked(const char *format, va_list arguments) { return vfprintf__streams(stdout, format, arguments); }
