/* Runs operations on edge cases and on seeded random operands, and prints each as bytes for Java to check. */
#include <stdint.h>

typedef enum { I32, I64, F32, F64 } kind;

typedef union {
    uint64_t bits;
    int64_t integer;
    double real;
    unsigned char bytes[8];
} value;

static inline float single_of(uint64_t bits) { return (union { uint32_t bits; float real; }){bits}.real; }
static inline double double_of(uint64_t bits) { return (value){bits}.real; }
static inline uint64_t bits_of_single(float real) { return (union { float real; uint32_t bits; }){real}.bits; }
static inline uint64_t bits_of_double(double real) { return (value){.real = real}.bits; }

enum { EDGES = 10 };

/* Each is also used with the other sign. */
static const uint64_t edges[][EDGES] = {
    [I32] = {0, 1, 3, 31, 0xffff, 0x1000001, 0x1000003, 0x40000000, 0x7fffffff, 0x80000000},
    [I64] = {0, 1, 3, 63, 0xffffffff, 1ull << 32, (1ull << 53) + 1, (1ull << 62) + (1ull << 38) + 1, INT64_MAX, 1ull << 63},
    [F32] = {0, 1, 0x7fffff, 0x800000, 0x33800000, 0x3f000000, 0x3f800001, 0x7f7fffff, 0x7f800000, 0x7fc00000},
    [F64] = {0, 1, (1ull << 52) - 1, 1ull << 52, 0x3caull << 52, 0x3feull << 52, (0x3ffull << 52) + 1,
             (0x7ffull << 52) - 1, 0x7ffull << 52, 0xfffull << 51},
};

static uint32_t state = SEED;

static __attribute__((noinline)) uint32_t next(void) {
    state ^= state << 13;
    state ^= state >> 17;
    return state ^= state << 5;
}

static __attribute__((noinline)) uint64_t negated(kind of, uint64_t bits) {
    return of == F32 ? bits ^ 1u << 31 : of == F64 ? bits ^ 1ull << 63 : -bits;
}

/* Long runs of equal bits, and exponents near each other or the limits, make ties, carries and cancellation likely. */
static __attribute__((noinline)) uint64_t random_operand(kind of, uint64_t other) {
    uint32_t choice = next(), high = next();
    uint64_t bits = (uint64_t)high << 32 | next(), run = ~0ull >> (next() & 63);
    if (choice & 1) bits = choice & 2 ? bits | run : bits & ~run;
    if (of == I64) bits >>= choice >> 8 & 63;
    if (of == I32) bits = (uint32_t)(bits >> 32) >> (choice >> 8 & 31);
    if (of == F32 || of == F64) {
        uint32_t limit = of == F32 ? 0xff : 0x7ff, near = (choice >> 8 & 127) - 64, exponent = choice >> 16;
        uint32_t style = choice >> 3 & 7;
        if (style == 0) return negated(of, other + (exponent & 3));
        if (style < 3) exponent = (uint32_t)(of == F32 ? other >> 23 : other >> 52) + (int32_t)near / 2;
        else if (style < 6) exponent = limit / 2 + near;
        else if (style == 6) exponent = (exponent & 3) - 2;
        exponent &= limit;
        bits = of == F32 ? exponent << 23 | bits >> 41 : (uint64_t)exponent << 52 | bits >> 12;
    }
    return choice & 4 ? negated(of, bits) : bits;
}

static __attribute__((noinline)) void print(uint64_t bits) {
    volatile value shown = {bits};
    for (int i = 0; i < 8; i++) _TCE_STDOUT(shown.bytes[__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? i : 7 - i]);
}

/* Prints the two operands and the result of each case, as big-endian numbers of 64 bits. */
static __attribute__((noinline)) void exercise(uint64_t (*operation)(uint64_t, uint64_t), kind of, int is_binary) {
    int edge_cases = is_binary ? 4 * EDGES * EDGES : 2 * EDGES;
    for (int i = 0, first = 0, second = 0; i < edge_cases + SAMPLES; i++) {
        uint64_t a, b;
        if (i < edge_cases) {
            a = first < EDGES ? edges[of][first] : negated(of, edges[of][first - EDGES]);
            b = second < EDGES ? edges[of][second] : negated(of, edges[of][second - EDGES]);
            if (++first == 2 * EDGES) first = 0, second++;
        } else {
            a = random_operand(of, 0);
            b = is_binary ? random_operand(of, a) : 0;
        }
        print(a);
        print(b);
        print(operation(a, b));
    }
}
