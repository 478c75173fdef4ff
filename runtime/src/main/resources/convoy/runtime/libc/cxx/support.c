/* What Clang's C++ code calls. With one core and no exceptions, a guard is only a flag in its first byte. */
#include <stdlib.h>

void *__dso_handle;

__attribute__((noinline)) void __cxa_pure_virtual(void) { abort(); }

__attribute__((noinline)) void __cxa_deleted_virtual(void) { abort(); }

/* A dynamic_cast of a reference has failed. */
__attribute__((noinline)) void __cxa_bad_cast(void) { abort(); }

/* typeid was applied to a null pointer. */
__attribute__((noinline)) void __cxa_bad_typeid(void) { abort(); }

int __cxa_guard_acquire(char *guard) { return !*guard; }

void __cxa_guard_release(char *guard) { *guard = 1; }

void __cxa_guard_abort(char *guard) {}
