/* Runs the work group in work-items.ll. */
#include <stdio.h>

void work_group(int *cells, const int *order);

int cells[4];
int order[4];
static volatile int shuffle = 2;

int main(void) {
    for (int i = 0; i < 4; i++) order[i] = i ^ shuffle;
    for (int round = 0; round < 500; round++) work_group(cells, order);
    puts(cells[2] == 500 && cells[1] == 2000 ? "right" : "wrong");
}
