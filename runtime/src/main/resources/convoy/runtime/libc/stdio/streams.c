/* The three standard streams, on a machine that has no files and whose input is empty. */
#include "stream.h"
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

FILE __stdin = {STDIN_FILENO}, __stdout = {STDOUT_FILENO}, __stderr = {STDERR_FILENO};

int fgetc(FILE *stream) {
    if (!stream->has_pushed_back) return stream->at_end = 1, EOF;
    stream->has_pushed_back = 0;
    return stream->pushed_back;
}

int ungetc(int c, FILE *stream) {
    if (c == EOF || stream->has_pushed_back) return EOF;
    stream->at_end = 0;
    stream->has_pushed_back = 1;
    return stream->pushed_back = c;
}

char *fgets(char *line, int size, FILE *stream) {
    int c = size > 1 ? fgetc(stream) : EOF;
    if (c == EOF) return NULL;
    line[0] = c;
    line[1] = '\0';
    return line;
}

size_t fread(void *items, size_t size, size_t count, FILE *stream) {
    int c = size && count ? fgetc(stream) : EOF;
    if (c == EOF) return 0;
    *(char *)items = c;
    return size == 1;
}

int getc(FILE *stream) { return fgetc(stream); }
int getchar(void) { return fgetc(stdin); }
int fscanf(FILE *stream, const char *format, ...) { return stream->at_end = 1, EOF; }
int scanf(const char *format, ...) { return stdin->at_end = 1, EOF; }
ssize_t read(int descriptor, void *bytes, size_t size) { return 0; }

int feof(FILE *stream) { return stream->at_end; }
int ferror(FILE *stream) { return stream->failed; }
void clearerr(FILE *stream) { stream->at_end = stream->failed = 0; }
int fileno(FILE *stream) { return stream->descriptor; }
int isatty(int descriptor) { return (unsigned)descriptor <= STDERR_FILENO; }

/* Nothing is ever buffered. */
int fflush(FILE *stream) { return 0; }
int fclose(FILE *stream) { return 0; }
int close(int descriptor) { return isatty(descriptor) ? 0 : (errno = EBADF, -1); }
void setbuf(FILE *stream, char *buffer) {}
int setvbuf(FILE *stream, char *buffer, int mode, size_t size) { return 0; }

FILE *fopen(const char *path, const char *mode) { return errno = ENOENT, NULL; }
FILE *freopen(const char *path, const char *mode, FILE *stream) { return errno = ENOENT, NULL; }
FILE *tmpfile(void) { return errno = ENOSYS, NULL; }
int remove(const char *path) { return errno = ENOENT, -1; }
int rename(const char *from, const char *to) { return errno = ENOENT, -1; }
int fseek(FILE *stream, long offset, int origin) { return errno = ESPIPE, -1; }
long ftell(FILE *stream) { return errno = ESPIPE, -1; }
void rewind(FILE *stream) { clearerr(stream); }
