/* The three standard streams, and the state of any. */
#include "stream.h"
#include <unistd.h>

static unsigned char input[STREAM_BUFFER_SIZE];

FILE __stdin = {STDIN_FILENO, .buffer = input, .next = input + 1, .end = input + 1};
FILE __stdout = {STDOUT_FILENO}, __stderr = {STDERR_FILENO};

int feof(FILE *stream) { return stream->at_end; }
int ferror(FILE *stream) { return stream->failed; }
void clearerr(FILE *stream) { stream->at_end = stream->failed = 0; }
int fileno(FILE *stream) { return stream->descriptor; }

/* Output is never buffered. */
int fflush(FILE *stream) { return 0; }
void setbuf(FILE *stream, char *buffer) {}
int setvbuf(FILE *stream, char *buffer, int mode, size_t size) { return 0; }

/* For a program that opens no file. */
int fclose(FILE *stream) { return 0; }
