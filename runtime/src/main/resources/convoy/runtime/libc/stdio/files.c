/* Opening, positioning and closing streams. */
#include "../host/host.h"
#include "../internal.h"
#include "stream.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static inline void drop_input(FILE *stream) { stream->next = stream->end = stream->buffer ? stream->buffer + 1 : NULL; }

COMPACT static int open_as(const char *path, const char *mode) {
    int flags = *mode == 'w' ? O_WRONLY | O_CREAT | O_TRUNC : *mode == 'a' ? O_WRONLY | O_CREAT | O_APPEND : O_RDONLY;
    if (flags == O_RDONLY && *mode != 'r') return errno = EINVAL, -1;
    while (*++mode) {
        if (*mode == '+') flags = (flags & ~O_ACCMODE) | O_RDWR;
        if (*mode == 'x') flags |= O_EXCL;
    }
    int descriptor = __convoy_host_checked(HOST_OPEN, (long)path, flags, 0);
    if (descriptor >= 0 && flags & O_APPEND && flags & O_WRONLY) __convoy_host(HOST_SEEK, descriptor, 0, SEEK_END);
    return descriptor;
}

COMPACT static int release(int descriptor) {
    return (unsigned)descriptor <= STDERR_FILENO ? 0 : __convoy_host_checked(HOST_CLOSE, descriptor, 0, 0);
}

/* The linker knows by this name that a program has streams of its own. */
COMPACT FILE *__convoy_new_stream(int descriptor) {
    if (descriptor < 0) return NULL;
    FILE *stream = malloc(sizeof *stream + STREAM_BUFFER_SIZE);
    if (!stream) return release(descriptor), NULL;
    *stream = (FILE){descriptor, .buffer = (unsigned char *)(stream + 1)};
    drop_input(stream);
    return stream;
}

FILE *fopen(const char *path, const char *mode) { return __convoy_new_stream(open_as(path, mode)); }

FILE *tmpfile(void) { return __convoy_new_stream(__convoy_host_checked(HOST_OPEN_TEMPORARY, 0, 0, 0)); }

FILE *fdopen(int descriptor, const char *mode) {
    if (__convoy_host(HOST_DESCRIPTOR_SIZE, descriptor, 0, 0) == -EBADF) return errno = EBADF, NULL;
    return __convoy_new_stream(descriptor);
}

/* Without a path only the mode would change, and text is the same as binary. */
COMPACT FILE *freopen(const char *path, const char *mode, FILE *stream) {
    clearerr(stream);
    if (!path) return stream;
    release(stream->descriptor);
    drop_input(stream);
    stream->descriptor = open_as(path, mode);
    return stream->descriptor < 0 ? NULL : stream;
}

COMPACT int fclose__files(FILE *stream) {
    int result = release(stream->descriptor);
    drop_input(stream);
    stream->descriptor = -1;
    if (stream != stdin && stream != stdout && stream != stderr) free(stream);
    return result;
}

/* What was read ahead has moved the file's position too far. */
int __convoy_write_stream__files(FILE *stream, const void *bytes, size_t size) {
    if (stream->next != stream->end) {
        __convoy_host(HOST_SEEK, stream->descriptor, stream->next - stream->end, SEEK_CUR);
        drop_input(stream);
    }
    return __convoy_write(stream->descriptor, bytes, size);
}

COMPACT int fseek(FILE *stream, long offset, int origin) {
    if (origin == SEEK_CUR) offset -= stream->end - stream->next;
    if (__convoy_host_checked(HOST_SEEK, stream->descriptor, offset, origin) < 0) return -1;
    drop_input(stream);
    stream->at_end = 0;
    return 0;
}

COMPACT long ftell(FILE *stream) {
    long position = __convoy_host_checked(HOST_SEEK, stream->descriptor, 0, SEEK_CUR);
    return position < 0 ? -1 : position - (stream->end - stream->next);
}

void rewind(FILE *stream) {
    fseek(stream, 0, SEEK_SET);
    clearerr(stream);
}

int fseeko(FILE *stream, off_t offset, int origin) { return fseek(stream, offset, origin); }
off_t ftello(FILE *stream) { return ftell(stream); }
int fgetpos(FILE *stream, fpos_t *position) { return (*position = ftell(stream)) < 0 ? -1 : 0; }
int fsetpos(FILE *stream, const fpos_t *position) { return fseek(stream, *position, SEEK_SET); }
