/* The first and the last code of every program. */

int main(int argc, char **argv);

/* The linker defines these two: they call the program's constructors and its destructors. */
void __convoy_construct(void);
void __convoy_destruct(void);

/* The simulator reads the program's status here once it has stopped. */
volatile int __exit_status;

/* Simulators stop at the first instruction of the symbol `_exit`; hardware stays in its loop. */
__attribute__((noreturn, noinline)) void __convoy_halt(void) __asm__("_exit");

void __convoy_halt(void) {
    for (;;) {}
}

/* The backend sets the stack pointer on entry. */
__attribute__((noreturn)) void _start(void) {
    static char *no_arguments[1];
#ifdef FETCH_ARGUMENTS
    long size = __convoy_host(HOST_ARGUMENTS_SIZE, 0, 0, 0);
    char **arguments = size < 0 ? no_arguments : __builtin_alloca(size);
    int count = size < 0 ? 0 : __convoy_host(HOST_ARGUMENTS, (long)arguments, 0, 0);
    __convoy_construct();
    int status = main(count, arguments);
#else
    __convoy_construct();
    int status = main(0, no_arguments);
#endif
    __convoy_destruct();
    __exit_status = status;
    __convoy_halt();
}
