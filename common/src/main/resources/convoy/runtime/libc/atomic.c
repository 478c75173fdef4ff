/* What Clang calls for operators on _Atomic objects. With one core and no interrupts, a plain copy is atomic. */
#include <stdatomic.h>
#include <string.h>

/* Clang does not let these names be defined directly. */
void load(size_t, const void *, void *, int) __asm__("__atomic_load");
void store(size_t, void *, const void *, int) __asm__("__atomic_store");
void exchange(size_t, void *, void *, void *, int) __asm__("__atomic_exchange");
_Bool compare_exchange(size_t, void *, void *, const void *, int, int) __asm__("__atomic_compare_exchange");
_Bool is_lock_free(size_t, const void *) __asm__("__atomic_is_lock_free");

void load(size_t size, const void *object, void *result, int order) { memmove(result, object, size); }

void store(size_t size, void *object, const void *value, int order) { memmove(object, value, size); }

/* The value and the result may be one place. */
void exchange(size_t size, void *object, void *value, void *result, int order) {
    for (size_t i = 0; i < size; i++) {
        char old = ((char *)object)[i];
        ((char *)object)[i] = ((char *)value)[i];
        ((char *)result)[i] = old;
    }
}

_Bool compare_exchange(size_t size, void *object, void *expected, const void *value, int success, int failure) {
    _Bool equal = memcmp(object, expected, size) == 0;
    memmove(equal ? object : expected, equal ? value : object, size);
    return equal;
}

_Bool is_lock_free(size_t size, const void *object) { return 1; }

/* The standard wants these as functions too. */
void(atomic_thread_fence)(memory_order order) {}

void(atomic_signal_fence)(memory_order order) {}

_Bool(atomic_flag_test_and_set)(volatile atomic_flag *flag) { return atomic_flag_test_and_set(flag); }

_Bool(atomic_flag_test_and_set_explicit)(volatile atomic_flag *flag, memory_order order) {
    return atomic_flag_test_and_set(flag);
}

void(atomic_flag_clear)(volatile atomic_flag *flag) { atomic_flag_clear(flag); }

void(atomic_flag_clear_explicit)(volatile atomic_flag *flag, memory_order order) { atomic_flag_clear(flag); }
