/* Unformatted output. Every stream and descriptor prints to the console, unbuffered, unless hooked.c takes over. */
#include "../internal.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int fputc(int c, FILE *stream) { return putchar(c); }

int putc(int c, FILE *stream) { return fputc(c, stream); }

int fputs(const char *text, FILE *stream) {
    while (*text) _TCE_STDOUT(*text++);
    return 1;
}

size_t fwrite(const void *items, size_t size, size_t count, FILE *stream) {
    const char *at = items;
    for (size_t item = 0; item < count; item++)
        for (const char *end = at + size; at != end; at++) _TCE_STDOUT(*at);
    return size ? count : 0;
}

ssize_t _write(int descriptor, const void *bytes, size_t size) {
    for (const char *at = bytes, *end = at + size; at != end; at++) _TCE_STDOUT(*at);
    return size;
}

/* A program's own _write may return an int. */
ssize_t write(int descriptor, const void *bytes, size_t size) { return (int)_write(descriptor, bytes, size); }

COMPACT void perror(const char *context) {
    const char *reason = strerror(errno);
    if (context && *context) {
        fputs(context, stderr);
        fputs(": ", stderr);
    }
    fputs(reason, stderr);
    fputs("\n", stderr);
}
