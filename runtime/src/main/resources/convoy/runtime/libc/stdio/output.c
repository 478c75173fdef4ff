/* Unformatted output. A program whose only output stream is stdout prints to the console. For others, hooked.c takes over. */
#include "../internal.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>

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

/* The simulator takes what STDOUT prints in this function for standard error, so an assertion needs no stream. */
COMPACT void __convoy_print_error(const char *text) {
    while (*text) _TCE_STDOUT(*text++);
}

COMPACT void perror(const char *context) {
    const char *reason = strerror(errno);
    if (context && *context) {
        fputs(context, stderr);
        fputs(": ", stderr);
    }
    fputs(reason, stderr);
    fputs("\n", stderr);
}
