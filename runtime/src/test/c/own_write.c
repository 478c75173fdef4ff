/* All output reaches the program's _write, which here takes at most five bytes at once and keeps them. */
#include <assert.h>
#include <errno.h>
#include <lwpr.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char streams[3][300];
static int used[3], room = 1000;

int _write(int descriptor, char *bytes, int size) {
    if (size > 5) size = 5;
    if (size > room) size = room;
    if (!size) return -1;
    memcpy(streams[descriptor] + used[descriptor], bytes, size);
    used[descriptor] += size;
    room -= size;
    return size;
}

static volatile int number = 42;

int main(void) {
    assert(number);
    if (printf("%d%70s", number, "|") != 72) return 1;
    puts("puts");
    putchar('a');
    putc('b', stdout);
    fputc('c', stderr);
    fputs("fputs", stderr);
    fwrite("fwrite", 2, 3, stdout);
    write(2, "write", 5);
    fprintf(stderr, "%x", number);
    lwpr_print_int(-7);
    lwpr_print_hex(255);
    lwpr_newline();
    errno = EDOM;
    perror("here");
    if (strncmp(streams[1], "42   ", 5) || strcmp(streams[1] + 71, "|puts\nabfwrite-7ff\n")) return 2;
    if (strcmp(streams[2], "cfputswrite2ahere: Numerical argument out of domain\n")) return 3;

    room = 7;
    if (ferror(stdout) || fwrite("abcdefghi", 3, 3, stdout) != 2 || !ferror(stdout)) return 4;
    return printf("%d", number) >= 0 || puts("x") != EOF || putchar('x') != EOF ? 5 : 0;
}
