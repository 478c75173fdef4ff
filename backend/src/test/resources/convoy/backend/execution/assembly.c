/* Inline assembly for examples/machines/dsp.adf. */
#include "check.h"

static volatile int zero;
static int table[2];

static inline __attribute__((always_inline)) int triangle(int n) {
    int sum;
    __asm__("0 -> %0;"
            "again%=: %0 -> alu0.add.2, %1 -> alu0.add.1, 1 -> alu1.sub.2, %1 -> alu1.sub.1;"
            "alu0.add.3 -> %0, alu1.sub.3 -> %1, 0 -> alu0.ne.2, alu1.sub.3 -> alu0.ne.1;"
            "alu0.ne.3 -> bool.0;"
            "?bool.0 again%= -> gcu.jump.1;"
            ". . .; . . .; . . .;"
            : "=&r"(sum), "+r"(n));
    return sum;
}

static __attribute__((noinline)) int scribble(int value) {
    __asm__ volatile("%1 -> rf.1, 0 -> rf.2; 0 -> rf.20, 0 -> rf.30; rf.1 -> %0;" : "=r"(value) : "r"(value));
    return value;
}

int main(void) {
    int difference, copy;
    __asm__("%2 -> alu0.sub.1, %3 -> alu0.sub.2, %2 -> %1; alu0.sub.3 -> %0;"
            : "=r"(difference), "=&r"(copy) : "r"(zero + 50), "i"(-8));
    CHECK(difference == 58 && copy == 50);
    CHECK(triangle(zero + 4) + triangle(zero + 10) == 65);

    __asm__ volatile("%0 -> lsu.st32.1, %1 -> lsu.st32.2;" : : "i"(&table[1]), "r"(difference) : "memory");
    CHECK(table[0] == 0 && table[1] == 58);

    int sum = 0;
    for (int i = 0; i < zero + 5; i++) sum += scribble(i + zero) + copy;
    CHECK(sum == 260);
    DONE();
}
