/* setjmp, and the order of events around main. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf start;

__attribute__((constructor)) static void construct(void) { puts("constructor"); }

__attribute__((destructor)) static void destruct(void) { puts("destructor"); }

static void first(void) { puts("registered first"); }

static void second(void) { puts("registered second"); }

static __attribute__((noinline)) void descend(int depth, int value) {
    volatile int frame[4] = {depth};
    if (!depth) longjmp(start, value);
    descend(depth - 1, value);
    puts(frame[0] ? "returned" : "");
}

int main(int argc, char **argv) {
    atexit(first);
    atexit(second);
    printf("%d arguments, then %s\n", argc, argv[argc] ? "more" : "null");
    switch (setjmp(start)) {
        case 0: puts("set"); descend(3, 7);
        case 7: puts("jumped with 7"); descend(1, 0);
        case 1: puts("jumped with 0");
    }
    exit(5);
}
