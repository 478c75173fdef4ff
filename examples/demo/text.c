#include "demo.h"
#include <stdio.h>

void print_text(const char *text) {
    while (*text) putchar(*text++);
}

/* Prints at least `width` digits. */
void print_number(unsigned value, int width) {
    if (value >= 10 || width > 1) print_number(value / 10, width - 1);
    putchar('0' + value % 10);
}

void print_heading(const char *title) {
    putchar('\n');
    puts(title);
    while (*title++) putchar('-');
    putchar('\n');
}
