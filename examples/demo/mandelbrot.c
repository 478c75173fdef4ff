/* The Mandelbrot set in fixed point. */
#include "demo.h"
#include <stdio.h>

enum { POINT = 10, ONE = 1 << POINT, COLUMNS = 60, HALF_ROWS = 8 };
static const char shades[] = "   ..,:-=+*%#@";
enum { LIMIT = sizeof shades - 2 };

static int steps_to_escape(int real, int imaginary) {
    int x = 0, y = 0, steps = 0;
    for (; steps < LIMIT; steps++) {
        int xx = x * x >> POINT, yy = y * y >> POINT;
        if (xx + yy > 4 * ONE) break;
        y = (x * y >> (POINT - 1)) + imaginary;
        x = xx - yy + real;
    }
    return steps;
}

void show_mandelbrot(void) {
    /* The set is symmetric, so each row is computed once and printed twice. */
    static char rows[HALF_ROWS + 1][COLUMNS + 1];
    for (int row = 0; row <= HALF_ROWS; row++) {
        int length = 0;
        for (int column = 0; column < COLUMNS; column++) {
            rows[row][column] = shades[steps_to_escape(column * 50 - 2200, row * 140)];
            if (rows[row][column] != ' ') length = column + 1;
        }
        rows[row][length] = '\0';
    }
    for (int row = -HALF_ROWS; row <= HALF_ROWS; row++) puts(rows[row < 0 ? -row : row]);
}
