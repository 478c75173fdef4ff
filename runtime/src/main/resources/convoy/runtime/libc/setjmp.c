/* The backend expands the two pseudo-operations: only it knows the frame and the return address. */
#include <setjmp.h>

__attribute__((noinline)) int setjmp(jmp_buf buffer) {
    __asm__ volatile(".setjmp" ::"r"(buffer) : "memory");
    return 0;
}

__attribute__((noinline)) void longjmp(jmp_buf buffer, int value) {
    __asm__ volatile(".longjmp" ::"r"(buffer), "r"(value ? value : 1) : "memory");
    __builtin_unreachable();
}
