/* The calling convention, stack frames and jumps. */
#include <stdarg.h>
#include <stdint.h>
#include "check.h"

#define OPAQUE static __attribute__((noinline))

static volatile int zero;
#define N(value) ((value) + zero)

OPAQUE int many(int a, int b, int c, int d, int e, int f, int g, signed char h, short i) {
    return a - b + 2 * c - d + 4 * e - f + 8 * g - h + i;
}

OPAQUE int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

OPAQUE int is_odd(unsigned n);
OPAQUE int is_even(unsigned n) { return n == 0 ? 1 : is_odd(n - 1); }
OPAQUE int is_odd(unsigned n) { return n == 0 ? 0 : is_even(n - 1); }

static int (*volatile functions[])(unsigned) = {is_even, is_odd};

OPAQUE int weighted(int count, ...) {
    va_list list, again;
    va_start(list, count);
    va_copy(again, list);
    int sum = 0;
    for (int i = 0; i < count; i++) sum += sum + va_arg(list, int);
    va_end(list);
    return sum + va_arg(again, int);
}

struct odd { char letters[3]; };
struct large { int words[9]; short last; };

OPAQUE struct odd rotated(struct odd in) { return (struct odd){{in.letters[1], in.letters[2], in.letters[0]}}; }

OPAQUE struct large changed(int before, struct large in, int after) {
    in.words[8] += before;
    in.last += after;
    return in;
}

OPAQUE int from_list(int first, ...) {
    va_list list;
    va_start(list, first);
    struct odd small = va_arg(list, struct odd);
    struct large large = va_arg(list, struct large);
    return small.letters[2] + large.last + va_arg(list, int);
}

/* Under --abi=c99 these arguments take two words each, after an odd number of single ones. */
OPAQUE long long after_one(int a, long long b) { return b - a; }
OPAQUE long long after_five(int a, int b, int c, int d, int e, long long f, int g) { return f + a + b + c + d + e - g; }

OPAQUE long long listed_after_odd(int a, ...) {
    va_list list;
    va_start(list, a);
    long long first = va_arg(list, long long);
    int middle = va_arg(list, int);
    return first - middle - va_arg(list, long long) - a;
}

OPAQUE int dense(int key) {
    int extra = 0;
    switch (key) {
    case -1: return fibonacci(N(3));
    case 0: extra = N(100); /* fall through */
    case 1: return extra + N(11);
    case 2: return N(7) ^ 1;
    case 3: return is_odd(key);
    case 5: return N(50) - key;
    case 6: return -N(6);
    default: return 99;
    }
}

OPAQUE int sparse(unsigned key) {
    switch (key) {
    case 3: return N(1);
    case 1000: return N(2);
    case 0x7fffffff: return N(3);
    case 0x80000000: return N(4);
    case 0xffffffff: return N(5);
    default: return 0;
    }
}

OPAQUE int misalignment(void *volatile object, int alignment) { return (uintptr_t)object & (alignment - 1); }

OPAQUE int aligned_frames(int depth, int b, int c, int d, int e, int f, int g, int on_stack) {
    _Alignas(64) volatile char line[5];
    line[4] = on_stack;
    int below = depth ? aligned_frames(depth - 1, b, c, d, e, f, g, on_stack + N(1)) : 0;
    return misalignment((void *)line, 64) ? -1000 : below + line[4];
}

#define EIGHT(step, group) step(group##0) step(group##1) step(group##2) step(group##3) \
                           step(group##4) step(group##5) step(group##6) step(group##7)
#define FORTY(step) EIGHT(step, 1) EIGHT(step, 2) EIGHT(step, 3) EIGHT(step, 4) EIGHT(step, 5)
#define DECLARE(n) int v##n = N(n);
#define UPDATE(n) v##n += sum; sum = (sum ^ v##n) & 0xff;
#define STORE(n) kept[n] = v##n;

/* Forty values live through a loop with a call, against the same work done in memory. */
OPAQUE int spills_agree(void) {
    volatile int kept[58], model[58];
    int sum = 1, model_sum = 1;
    FORTY(DECLARE)
    for (int round = 0; round < N(3); round++) {
        FORTY(UPDATE)
        sum += is_odd(round);
    }
    FORTY(STORE)
    for (int n = 10; n < N(58); n++) model[n] = n;
    for (int round = 0; round < N(3); model_sum += round++ & 1)
        for (int group = 10; group < N(60); group += 10)
            for (int n = group; n < group + N(8); n++) model_sum = (model_sum ^ (model[n] += model_sum)) & 0xff;
    for (int group = 10; group < N(60); group += 10)
        for (int n = group; n < group + N(8); n++)
            if (kept[n] != model[n]) return 0;
    return sum == model_sum;
}

int main(void) {
    CHECK(many(N(1), N(2), N(3), N(4), N(5), N(6), N(7), N(-8), N(-900)) == -821);
    CHECK(fibonacci(N(12)) == 144);
    CHECK(functions[0](N(10)) == 1 && functions[1](N(10)) == 0);
    CHECK(weighted(N(8), 1, 0, 0, 1, 0, 0, 1, N(1)) == 148);

    struct odd word = rotated((struct odd){{N('a'), 'b', 'c'}});
    CHECK(word.letters[0] == 'b' && word.letters[1] == 'c' && word.letters[2] == 'a');
    struct large original = {{N(1), 2, 3, 4, 5, 6, 7, 8, 9}, 10}, copy = changed(N(20), original, N(30));
    CHECK(copy.words[0] == 1 && copy.words[8] == 29 && copy.last == 40);
    CHECK(original.words[8] == 9 && original.last == 10);
    CHECK(from_list(0, word, copy, N(1000)) == 'a' + 1040);

    const long long wide = (1LL << (8 * sizeof wide - 3)) + 77;
    CHECK(after_one(N(78), N(wide)) == wide - 78);
    CHECK(after_five(N(1), N(2), N(3), N(4), N(5), N(wide), N(6)) == wide + 9);
    CHECK(listed_after_odd(N(1), N(wide), N(2), N(-wide)) == 2 * wide - 3);

    static const int cases[] = {99, 2, 111, 11, 6, 1, 99, 45, -6, 99};
    for (int key = -2; key < N(8); key++) CHECK(dense(key) == cases[key + 2]);
    CHECK(sparse(N(3)) == 1 && sparse(N(1000)) == 2 && sparse(N(999)) == 0);
    CHECK(sparse(N(0x7fffffffu)) == 3 && sparse(N(0x80000000u)) == 4 && sparse(N(0xffffffffu)) == 5);

    CHECK(aligned_frames(N(2), N(0), N(0), N(0), N(0), N(0), N(0), N(5)) == 18);
    CHECK(spills_agree());
    DONE();
}
