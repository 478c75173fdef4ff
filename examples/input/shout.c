/* Copies a file, or standard input, in capitals. */
#include <ctype.h>
#include <stdio.h>

int main(int argc, char **argv) {
    FILE *in = argc > 1 ? fopen(argv[1], "r") : stdin;
    if (!in) {
        perror(argv[1]);
        return 1;
    }
    for (int c; (c = getc(in)) != EOF;) putchar(toupper(c));
    return 0;
}
