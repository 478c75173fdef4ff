#include <stdlib.h>

extern volatile int __exit_status;
void __convoy_destruct(void);
__attribute__((noreturn)) void __convoy_halt(void) __asm__("_exit");

void _Exit(int status) {
    __exit_status = status;
    __convoy_halt();
}

void exit(int status) {
    __convoy_destruct();
    _Exit(status);
}
