/* Unformatted output. Every stream and descriptor prints to the console, unbuffered. */
#include "../internal.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int fputc(int c, FILE *stream) { return putchar(c); }

int putc(int c, FILE *stream) { return putchar(c); }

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

ssize_t write(int descriptor, const void *bytes, size_t size) { return fwrite(bytes, 1, size, stdout); }

COMPACT void perror(const char *context) {
    if (context && *context) {
        fputs(context, stderr);
        fputs(": ", stderr);
    }
    puts(strerror(errno));
}
