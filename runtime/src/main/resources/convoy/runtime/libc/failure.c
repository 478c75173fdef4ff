/*
 * Signals, and the ways in which a program fails. The simulator knows these functions by name: it notes who calls
 * them, and reports that place when the program reaches __convoy_fail. So none of them may be inlined.
 */
#include "internal.h"
#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>

extern volatile int __exit_status;
__NORETURN void __convoy_halt(void) __asm__("_exit");

typedef void (*handler)(int);

/* SIGABRT's handler lies apart, so that abort does not need the table. */
static handler handlers[NSIG], abort_handler;

static inline handler *handler_of(int number) { return number == SIGABRT ? &abort_handler : &handlers[number]; }

/* Hardware stops with the status that a shell reports for the signal. */
COMPACT __NORETURN void __convoy_fail(int number) {
    __exit_status = 128 + number;
    __convoy_halt();
}

handler signal(int number, handler action) {
    if (number <= 0 || number >= NSIG) return errno = EINVAL, SIG_ERR;
    handler previous = *handler_of(number);
    *handler_of(number) = action;
    return previous;
}

COMPACT int raise(int number) {
    if (number <= 0 || number >= NSIG) return errno = EINVAL, -1;
    handler action = *handler_of(number);
    if (action == SIG_DFL) __convoy_fail(number);
    if (action != SIG_IGN) action(number);
    return 0;
}

COMPACT void abort(void) {
    if (abort_handler != SIG_DFL && abort_handler != SIG_IGN) abort_handler(SIGABRT);
    __convoy_fail(SIGABRT);
}

COMPACT void __convoy_assert_failed(const char *place, const char *condition) {
    __convoy_print_error(place);
    __convoy_print_error(": assertion failed: ");
    __convoy_print_error(condition);
    __convoy_print_error("\n");
    abort();
}

/* The compiler calls this for __builtin_trap. */
COMPACT __NORETURN void __convoy_trap(void) { __convoy_fail(SIGABRT); }

/* The compiler calls this where execution would otherwise run on into whatever code lies next. */
COMPACT __NORETURN void __convoy_unreachable(void) { __convoy_fail(SIGABRT); }
