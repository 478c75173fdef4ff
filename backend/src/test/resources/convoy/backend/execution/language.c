/* The parts of C that ordinary programs seldom reach. */
#include <stdatomic.h>
#include <stdint.h>
#include "check.h"

#define OPAQUE static __attribute__((noinline))

static volatile int zero;
#define N(value) ((value) + zero)

OPAQUE int total(const volatile int *words, int count, int c, int d, int e, int f, int g, int extra) {
    while (count--) extra += *words++;
    return extra + c + d + e + f + g;
}

OPAQUE int growing_stack(int rounds) {
    int sum = 0;
    volatile int *kept = __builtin_alloca(rounds * sizeof(int));
    volatile uintptr_t first = 0;
    for (int round = 1; round <= rounds; round++) {
        volatile int words[round];
        for (int i = 0; i < round; i++) words[i] = i;
        kept[round - 1] = total(words, round, zero, zero, zero, zero, zero, N(1));
        if (round == 1) first = (uintptr_t)words;
        CHECK(first - (uintptr_t)words <= round * sizeof(int) + 16);
    }
    while (rounds--) sum += kept[rounds];
    return sum;
}

OPAQUE int interpret(const volatile char *code) {
    static void *const steps[] = {&&stop, &&increment, &&twice};
    int value = 0;
    goto *steps[*code++];
increment:
    value++;
    goto *steps[*code++];
twice:
    value *= 2;
    goto *steps[*code++];
stop:
    return value;
}

static volatile struct { unsigned low : 3; int middle : 9; unsigned high : 13; char next; } fields = {5, -200, 8000, 'n'};
static volatile struct __attribute__((packed)) { char tag; int word; short half; } packed[2];

struct node { struct node *next; } ring = {&ring};
static struct node *volatile entry = &ring;

typedef int quad __attribute__((vector_size(16)));
typedef unsigned char bytes __attribute__((vector_size(4)));

OPAQUE quad mixed(quad a, quad b) { return __builtin_shufflevector(a + b, (quad)(a > b), 3, 0, 4, 5); }

static int evaluated;
OPAQUE int counted(int value) { return evaluated++, value; }

static _Atomic int shared = 5;
static _Atomic unsigned char small = 250;

/* The optimizer hands the label to the caller as a constant. */
static void *volatile resume_at;
OPAQUE void *resumable(void *label) {
    if (!label) return &&second;
    goto *(label == (void *)1 ? &&first : label);
first:
    return 0;
second:
    return &evaluated;
}

/* The optimizer turns this block into a global array of bytes. */
static int *only_block;
OPAQUE int first_of_block(void) { return only_block[zero]; }

int main(void) {
    resume_at = resumable(0);
    CHECK(resumable(resume_at) == &evaluated && !resumable((char *)0 + N(1)));
    only_block = __builtin_malloc(3 * sizeof(int));
    only_block[zero] = 77;
    CHECK(first_of_block() == 77);
    CHECK(growing_stack(N(6)) == 41);
    CHECK(interpret("\1\2\1\2\2") == 12);

    fields.middle = N(255);
    CHECK(fields.low == 5 && fields.middle == 255 && fields.high == 8000 && fields.next == 'n');
    fields.low += N(3);
    fields.middle = N(-256);
    CHECK(fields.low == 0 && fields.middle == -256 && fields.high == 8000);

    packed[N(1)].word = N(-0x12345678);
    packed[N(1)].half = N(-2);
    packed[N(1)].tag = N(-3);
    CHECK(packed[1].word == -0x12345678 && packed[1].half == -2 && packed[1].tag == -3 && packed[0].half == 0);
    CHECK(entry->next->next == &ring);

    quad lanes = mixed((quad){N(9), N(2), N(3), N(4)}, (quad){N(5), N(6), N(7), N(8)});
    CHECK(lanes[0] == 12 && lanes[1] == 14 && lanes[2] == -1 && lanes[N(3)] == 0);
    bytes wrapped = (bytes){N(200), 2, 3, N(4)} + (bytes){100, 1, 1, N(255)};
    CHECK(wrapped[0] == 44 && wrapped[3] == 3);

    int word;
    unsigned natural;
    CHECK(__builtin_add_overflow(N(INT32_MAX), N(1), &word) && word == INT32_MIN);
    CHECK(__builtin_sub_overflow(N(1u), N(2u), &natural) && natural == UINT32_MAX);
    CHECK(__builtin_mul_overflow(N(65536), N(32768), &word) && !__builtin_mul_overflow(N(-65536), N(32768), &word));
    CHECK(__builtin_clz(N(0x1000)) == 19 && __builtin_ctz(N(0x1000)) == 12 && __builtin_popcount(N(0xf0f1)) == 9);
    CHECK(__builtin_bswap32(N(0x01020384)) == 0x84030201 && __builtin_parity(N(7)) == 1);

    int expected = N(7);
    CHECK(atomic_fetch_add(&shared, N(2)) == 5 && atomic_compare_exchange_strong(&shared, &expected, 1));
    CHECK(!atomic_compare_exchange_strong(&shared, &expected, 2) && expected == 1 && atomic_exchange(&shared, 9) == 1);
    CHECK((small += N(10)) == 4);
    shared = N(6);
    shared *= N(7);
    CHECK(shared == 42 && atomic_is_lock_free(&shared));
    static _Atomic struct triple { int a, b, c; } record;
    struct triple first = {1, 2, N(3)}, second = {4, 5, N(6)};
    record = first;
    second = atomic_exchange(&record, second);
    CHECK(second.c == 3 && !atomic_compare_exchange_strong(&record, &first, first));
    CHECK(first.c == 6 && atomic_compare_exchange_strong(&record, &first, second));
    first = record;
    CHECK(first.c == 3);
    static _Atomic struct padded { char a, b, c; } colour;
    struct padded guess = {0, 0, N(1)}, next = {7, 8, 9};
    CHECK(!atomic_compare_exchange_weak(&colour, &guess, next) && guess.c == 0);
    CHECK(atomic_compare_exchange_strong(&colour, &guess, next));

    CHECK((N(0) && counted(1)) == 0 && (N(1) || counted(1)) == 1 && evaluated == 0);
    CHECK((N(1) && counted(2) ? N(-4) : counted(5)) == -4 && evaluated == 1);
    for (int i = N(-1); i < N(2); i++) CHECK((i < 0 ? 70 : i > 0 ? -3 : 12) == ((int[]){70, 12, -3})[i + 1]);

    CHECK(N(INT32_MIN) / 3 == -715827882 && N(INT32_MIN) / N(3) == -715827882 && N(INT32_MIN) % N(3) == -2);
    CHECK(N(77) % -1 == 0 && N(-77) % N(-1) == 0);
    CHECK(N(-5) >> N(0) == -5 && N(5u) << N(0) == 5 && N(-5u) >> N(0) == -5u);
    CHECK(N(-5) >> N(31) == -1 && N(5u) << N(31) == 1u << 31 && N(-5u) >> N(31) == 1);
    CHECK(N(-5) >> 31 == -1 && N(5u) << 31 == 1u << 31 && N(-5u) >> 31 == 1);
    for (int count = 0; count < N(32); count++) {
        volatile int known = count & 18;
        CHECK(N(-77777777) >> (count & 18) == N(-77777777) >> known && N(77u) << (count & 18) == N(77u) << known);
    }
    CHECK(N(1.5f) * N(-3) + 0.25f == -4.25f && (int)(N(7) / 2.0f * 10) == 35);
    DONE();
}
