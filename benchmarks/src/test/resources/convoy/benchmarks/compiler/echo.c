/* Prints its arguments and then its input, all of which the host writes into its memory. */
#include <stdio.h>

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        for (const char *c = argv[i]; *c; c++) putchar(*c);
    for (int c; (c = getchar()) != EOF;) putchar(c);
}
