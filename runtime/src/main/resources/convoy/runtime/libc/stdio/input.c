/* Unformatted input. */
#include "../host/host.h"
#include "../internal.h"
#include "stream.h"
#include <errno.h>
#include <unistd.h>

/* Returns how many bytes came, and notes the reason if none did. */
COMPACT static size_t receive(FILE *stream, enum host_call call, void *bytes, size_t size) {
    if (stream->at_end) return 0;
    long count = stream->buffer ? __convoy_read(call, stream->descriptor, bytes, size) : (errno = EBADF, -1);
    if (count < 0) return stream->failed = 1, 0;
    stream->at_end = !count;
    return count;
}

/* Standard input is read a line ahead at most, since the next may be the answer to what the program prints. */
COMPACT int __convoy_peek(FILE *stream) {
    if (stream->next == stream->end) {
        enum host_call call = stream->descriptor == STDIN_FILENO ? HOST_READ_LINE : HOST_READ;
        size_t count = receive(stream, call, stream->buffer + 1, BUFSIZ);
        if (!count) return EOF;
        stream->next = stream->buffer + 1;
        stream->end = stream->next + count;
    }
    return *stream->next;
}

static inline int take(FILE *stream) {
    return stream->next == stream->end && __convoy_peek(stream) == EOF ? EOF : *stream->next++;
}

int fgetc(FILE *stream) { return take(stream); }
int getc(FILE *stream) { return fgetc(stream); }
int getchar(void) { return fgetc(stdin); }

int ungetc(int c, FILE *stream) {
    if (c == EOF || stream->next == stream->buffer) return EOF;
    stream->at_end = 0;
    return *--stream->next = c;
}

char *fgets(char *line, int size, FILE *stream) {
    if (size <= 0) return NULL;
    char *at = line;
    for (int c = 0; c != '\n' && --size; *at++ = c) {
        if ((c = take(stream)) != EOF) continue;
        if (at == line || !stream->at_end) return NULL;
        break;
    }
    *at = '\0';
    return line;
}

/* The host fills the caller's memory itself, so a block costs the same cycles whatever its size. */
COMPACT size_t fread(void *items, size_t size, size_t count, FILE *stream) {
    unsigned char *bytes = items;
    size_t wanted = size * count, done = 0;
    if (!wanted) return 0;
    while (done < wanted && stream->next != stream->end) bytes[done++] = *stream->next++;
    for (size_t more; done < wanted; done += more) {
        if (!(more = receive(stream, HOST_READ, bytes + done, wanted - done))) return done / size;
    }
    return count;
}
