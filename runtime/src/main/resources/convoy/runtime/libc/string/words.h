/* For the routines that work on memory a word at a time. A misaligned access is fatal on a TTA. */
#pragma once

typedef __UINTPTR_TYPE__ __attribute__((may_alias)) word;
enum { WORD = sizeof(word) };

/* The backend folds this to 1 at -O2 and -O3, unless the program has proved too large for the instruction memory. */
__attribute__((const)) int __convoy_wants_speed(void);

#define INLINE static inline __attribute__((always_inline))
#define ROLLED _Pragma("clang loop unroll(disable)")
#define UNROLLED _Pragma("clang loop unroll(full)")
#define WITH_CHANCE(chance, condition) __builtin_expect_with_probability(!!(condition), 1, chance)

/* The test of a loop that makes so few trips that the backend should not unroll it. */
#define BRIEFLY(condition) WITH_CHANCE(0.65, condition)

/* Hides a word's origin from LLVM, at no cost. */
#define OPAQUE(word) __asm__("" : "+r"(word))

INLINE int aligned(const void *a, const void *b) { return !(((word)a | (word)b) & (WORD - 1)); }
