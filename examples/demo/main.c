#include "demo.h"
#include <stdio.h>

static const struct {
    const char *title;
    void (*show)(void);
} exhibits[] = {
    {"The Mandelbrot set", show_mandelbrot},
    {"Pi", show_pi},
    {"A maze, and the way through it", show_maze},
};

int main(void) {
    puts("Hello from a transport-triggered processor!");
    for (unsigned i = 0; i < sizeof exhibits / sizeof *exhibits; i++) {
        print_heading(exhibits[i].title);
        exhibits[i].show();
    }
    return 0;
}
