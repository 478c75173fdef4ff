/*
 * Shared by the routines that the backend calls in place of operations which a machine lacks.
 *
 * They are written for machines with delay slots, cheap guarded moves and few registers: the common
 * path is short and straight, and rare cases live in functions of their own.
 */
#pragma once

typedef __INT32_TYPE__ i32;
typedef __UINT32_TYPE__ u32;
typedef __INT64_TYPE__ i64;
typedef __UINT64_TYPE__ u64;

/* The backend folds these to 0 or 1 before it optimizes. Without a shifter, a shift by n costs n operations. */
__attribute__((const)) int __convoy_has_multiplier(void);
__attribute__((const)) int __convoy_has_shifter(void);
__attribute__((const)) int __convoy_has_divider(void);
__attribute__((const)) int __convoy_wants_speed(void);

#define INLINE static inline __attribute__((always_inline))
#define RARE static __attribute__((noinline, cold, minsize, unused))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ROLLED _Pragma("clang loop unroll(disable)")
#define UNROLLED _Pragma("clang loop unroll(full)")

/* Hides a word's origin from LLVM, at no cost, so that a chain of steps is not rewritten into the operation it emulates. */
#define OPAQUE(word) __asm__("" : "+r"(word))

/* Keeps a conditional block behind its branch. */
#define KEEP_BRANCH() __asm__ volatile("")

#define PASTE_(a, b, c) a##b##c
#define PASTE(a, b, c) PASTE_(a, b, c)

/* The machine's word, and the name that libgcc gives to an operation on it. */
#if __SIZEOF_POINTER__ == 8
typedef i64 sword;
typedef u64 word;
#define WORD_ROUTINE(operation) PASTE(__, operation, di3)
#else
typedef i32 sword;
typedef u32 word;
#define WORD_ROUTINE(operation) PASTE(__, operation, si3)
#endif

INLINE word magnitude(sword value) { return value < 0 ? -(word)value : (word)value; }

/* An addition and a guarded move. LLVM would rather choose between the addend and zero, which takes a register more. */
INLINE word add_if_odd(word sum, word addend, word condition) {
    word added = sum + addend;
    OPAQUE(added);
    return condition & 1 ? added : sum;
}
