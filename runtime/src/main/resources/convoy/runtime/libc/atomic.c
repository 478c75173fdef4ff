/* What Clang calls for operators on _Atomic objects that it does not access itself. */
#include <stdatomic.h>
#include <string.h>

/* Clang does not let these names be defined directly. */
void load(size_t, const void *, void *, int) __asm__("__atomic_load");
void store(size_t, void *, const void *, int) __asm__("__atomic_store");
void exchange(size_t, void *, void *, void *, int) __asm__("__atomic_exchange");
_Bool compare_exchange(size_t, void *, void *, const void *, int, int) __asm__("__atomic_compare_exchange");
_Bool is_lock_free(size_t, const void *) __asm__("__atomic_is_lock_free");

static int is_unit(size_t size, size_t unit, const void *a, const void *b) {
    return size == unit && ((size_t)a | (size_t)b) % unit == 0;
}

/* Between fences, and in one access if the machine has one, so that another core sees no half of a value. */
static void transfer(void *to, const void *from, size_t size) {
    atomic_thread_fence(memory_order_seq_cst);
    if (is_unit(size, sizeof(long), to, from))
        *(volatile long *)to = *(const volatile long *)from;
    else if (is_unit(size, sizeof(short), to, from))
        *(volatile short *)to = *(const volatile short *)from;
    else
        memmove(to, from, size);
    atomic_thread_fence(memory_order_seq_cst);
}

void load(size_t size, const void *object, void *result, int order) { transfer(result, object, size); }

void store(size_t size, void *object, const void *value, int order) { transfer(object, value, size); }

/* The value and the result may be one place. */
void exchange(size_t size, void *object, void *value, void *result, int order) {
    _Alignas(long) char old[size];
    transfer(old, object, size);
    transfer(object, value, size);
    memcpy(result, old, size);
}

_Bool compare_exchange(size_t size, void *object, void *expected, const void *value, int success, int failure) {
    _Alignas(long) char old[size];
    transfer(old, object, size);
    _Bool equal = memcmp(old, expected, size) == 0;
    transfer(equal ? object : expected, equal ? value : old, size);
    return equal;
}

_Bool is_lock_free(size_t size, const void *object) { return size <= sizeof(long); }

/* The standard wants these as functions too. */
void(atomic_thread_fence)(memory_order order) { atomic_thread_fence(memory_order_seq_cst); }

void(atomic_signal_fence)(memory_order order) { atomic_signal_fence(memory_order_seq_cst); }

_Bool(atomic_flag_test_and_set)(volatile atomic_flag *flag) { return atomic_flag_test_and_set(flag); }

_Bool(atomic_flag_test_and_set_explicit)(volatile atomic_flag *flag, memory_order order) {
    return atomic_flag_test_and_set(flag);
}

void(atomic_flag_clear)(volatile atomic_flag *flag) { atomic_flag_clear(flag); }

void(atomic_flag_clear_explicit)(volatile atomic_flag *flag, memory_order order) { atomic_flag_clear(flag); }
