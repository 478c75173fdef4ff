#include <stdio.h>

#define KEEP __attribute__((noinline))

struct node { struct node *next; struct owner *owner; int value; };
struct owner { struct node *first; };

int tentative[2];
__attribute__((weak)) KEEP int pick(void) { return 1; }
extern void absent(void) __attribute__((weak));
int through_alias(int), interpret(const char *), second_counter(void), fill_tentative(void), sum(struct owner *);

/* Named by assembly alone; the other file has a counter too. */
static int counter __attribute__((used)) = 40;
KEEP int only_for_assembly(void) { return 7; }
int from_assembly(void), hidden_label(void);

#ifdef __x86_64__
__asm__(".text\n.globl from_assembly\nfrom_assembly: jmp only_for_assembly\nhidden_label: movl counter(%rip), %eax\nret");
#else
__asm__(".text\n.globl from_assembly\nfrom_assembly: b only_for_assembly\n"
        "hidden_label: adrp x0, counter\nldr w0, [x0, :lo12:counter]\nret");
#endif

static KEEP int call_label(void) { return hidden_label() + 1; }

static const int entry __attribute__((used, section("entries"))) = 3;
extern const int __start_entries[], __stop_entries[];

__attribute__((constructor(200))) static void late(void) { puts("late"); }
__attribute__((destructor)) static void last(void) { puts("last"); }

int main(void) {
    struct owner owner;
    struct node b = {0, &owner, 2}, a = {&b, &owner, 1};
    owner.first = &a;
    printf("pick %d, absent %d, common %d\n", pick(), absent != 0, fill_tentative());
    printf("alias %d, labels %d, list %d\n", through_alias(4), interpret("++*+."), sum(&owner));
    printf("assembly %d %d %d\n", from_assembly(), call_label(), second_counter());
    printf("entries %d\n", (int)(__stop_entries - __start_entries));
}
