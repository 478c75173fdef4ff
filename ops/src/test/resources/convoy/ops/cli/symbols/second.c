#include <stdio.h>

#define KEEP __attribute__((noinline))

struct node { struct node *next; struct owner *owner; int value; };
struct owner { struct node *first; };

int tentative[64];
const int other_entry __attribute__((section("entries"))) = 4;

KEEP int pick(void) { return 2; }

KEEP int fill_tentative(void) {
    for (volatile int i = 0; i < 64; i++) tentative[i] = i;
    return tentative[63];
}

KEEP int sum(struct owner *owner) {
    int total = 0;
    for (struct node *node = owner->first; node; node = node->next) total += node->value;
    return total;
}

static KEEP int cube(int x) { return x * x * x; }
int through_alias(int) __attribute__((alias("cube")));

KEEP int interpret(const char *code) {
    static void *const labels[] = {['+'] = &&add, ['*'] = &&twice, ['.'] = &&stop};
    int value = 0;
    goto *labels[(int)*code++];
add:
    value += 1;
    goto *labels[(int)*code++];
twice:
    value *= 2;
    goto *labels[(int)*code++];
stop:
    return value;
}

static int counter = 1;
__attribute__((constructor(101))) static void early(void) {
    counter = 50;
    puts("early");
}

int second_counter(void) {
    int value;
#ifdef __x86_64__
    __asm__ volatile("movl counter(%%rip), %0" : "=r"(value));
#else
    __asm__ volatile("adrp %x0, counter\nldr %w0, [%x0, :lo12:counter]" : "=r"(value));
#endif
    return value;
}
