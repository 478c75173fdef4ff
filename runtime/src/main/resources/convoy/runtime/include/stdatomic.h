#ifndef _CONVOY_STDATOMIC_H
#define _CONVOY_STDATOMIC_H
#include_next <stdatomic.h>

/* Clang pads an atomic struct to a power of two, and then a failed exchange does not tell the value that it found.
   With one core, reading it again is the same. */
#undef atomic_compare_exchange_strong_explicit
#undef atomic_compare_exchange_weak_explicit
#undef atomic_compare_exchange_strong
#undef atomic_compare_exchange_weak
#define atomic_compare_exchange_strong_explicit(object, expected, desired, success, failure)                   \
    __extension__({                                                                                            \
        __auto_type __object = (object);                                                                       \
        __auto_type __expected = (expected);                                                                   \
        __auto_type __done = __c11_atomic_compare_exchange_strong(__object, __expected, desired, success, failure); \
        if (sizeof *__object != sizeof *__expected && !__done)                                                 \
            *__expected = __c11_atomic_load(__object, __ATOMIC_SEQ_CST);                                       \
        __done;                                                                                                \
    })
#define atomic_compare_exchange_weak_explicit atomic_compare_exchange_strong_explicit
#define atomic_compare_exchange_strong(object, expected, desired) \
    atomic_compare_exchange_strong_explicit(object, expected, desired, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)
#define atomic_compare_exchange_weak atomic_compare_exchange_strong
#endif
