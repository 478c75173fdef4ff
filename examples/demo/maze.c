/* Digs a random maze depth first, and marks the path from one corner to the other. */
#include "demo.h"
#include <stdio.h>
#include <string.h>

enum { WIDTH = 61, HEIGHT = 11, STRIDE = WIDTH + 1, ENTRANCE = STRIDE + 1, GOAL = (HEIGHT - 2) * STRIDE + WIDTH - 2 };
static char maze[HEIGHT * STRIDE];

static unsigned next_random(void) {
    static unsigned state = 2024;
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return state;
}

/* Returns the number of steps from this cell to the goal, or -1 if the way does not lead through it. */
static int dig(int cell) {
    static const int directions[4] = {1, STRIDE, -1, -STRIDE};
    int distance = cell == GOAL ? 0 : -1;
    unsigned first = next_random();
    maze[cell] = ' ';
    for (unsigned turn = 0; turn < 4; turn++) {
        int step = directions[(first + turn) & 3], next = cell + 2 * step;
        if (next < 0 || next >= HEIGHT * STRIDE || maze[next] != '#') continue;
        int onward = dig(next);
        maze[cell + step] = onward < 0 ? ' ' : '.';
        if (onward >= 0) distance = onward + 1;
    }
    if (distance >= 0) maze[cell] = '.';
    return distance;
}

void show_maze(void) {
    for (int row = 0; row < HEIGHT; row++) memset(&maze[row * STRIDE], '#', WIDTH);
    int steps = dig(ENTRANCE);
    maze[ENTRANCE - 1] = maze[GOAL + 1] = '>';
    for (int row = 0; row < HEIGHT; row++) puts(&maze[row * STRIDE]);
    print_number(steps, 1);
    print_text(" steps\n");
}
