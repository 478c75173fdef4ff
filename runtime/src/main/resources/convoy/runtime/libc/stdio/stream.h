#pragma once
#include <stdio.h>

/*
 * Only input is buffered, so nothing has to be flushed and a program that fails leaves all that it wrote. The buffer's
 * first byte is room for ungetc. Standard output and standard error have none.
 */
struct __stream {
    short descriptor;
    char at_end, failed;
    unsigned char *buffer, *next, *end;
};

enum { STREAM_BUFFER_SIZE = 1 + BUFSIZ };

/* The next byte, which stays unread, or EOF. */
int __convoy_peek(FILE *stream);
