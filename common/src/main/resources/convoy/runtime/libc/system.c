/* What portable programs ask of an operating system, answered for a machine that has none. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

char *getenv(const char *name) { return NULL; }

int system(const char *command) { return command ? (errno = ENOSYS, -1) : 0; }

clock_t clock(void) { return -1; }

time_t time(time_t *result) { return result ? *result = -1 : -1; }

double difftime(time_t end, time_t start) { return (double)(end - start); }

typedef void (*handler)(int);
static handler handlers[NSIG];

handler signal(int number, handler action) {
    if (number <= 0 || number >= NSIG) return errno = EINVAL, SIG_ERR;
    handler previous = handlers[number];
    handlers[number] = action;
    return previous;
}

int raise(int number) {
    if (number <= 0 || number >= NSIG) return errno = EINVAL, -1;
    if (handlers[number] == SIG_DFL) _Exit(128 + number);
    if (handlers[number] != SIG_IGN) handlers[number](number);
    return 0;
}
