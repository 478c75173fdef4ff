/* Lines of any length. */
#define _POSIX_C_SOURCE 200809L
#include "stream.h"
#include <errno.h>
#include <stdlib.h>
#include <sys/types.h>

enum { FIRST_CAPACITY = 128 };

ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *stream) {
    if (!line || !capacity) return errno = EINVAL, -1;
    if (!*line) *capacity = 0;
    size_t length = 0;
    for (int c; (c = fgetc(stream)) != EOF;) {
        if (length + 2 > *capacity) {
            size_t larger = 2 * length + FIRST_CAPACITY;
            char *moved = realloc(*line, larger);
            if (!moved) return stream->failed = 1, -1;
            *line = moved;
            *capacity = larger;
        }
        (*line)[length++] = c;
        if (c == (unsigned char)delimiter) break;
    }
    if (!length) return -1;
    (*line)[length] = '\0';
    return length;
}

ssize_t getline(char **line, size_t *capacity, FILE *stream) { return getdelim(line, capacity, '\n', stream); }
