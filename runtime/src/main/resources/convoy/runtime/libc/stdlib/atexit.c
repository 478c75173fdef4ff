/* Exit handlers. A destructor runs them, so a program that registers none pays nothing. */
#include <stdlib.h>

typedef struct handler {
    struct handler *earlier;
    void (*function)(void *);
    void *argument;
} handler;

/* C promises 32 registrations; further ones come from the heap. */
enum { RESERVED = 32 };
static handler reserved[RESERVED], *latest;
static int used;

int __cxa_atexit(void (*function)(void *), void *argument, void *module) {
    handler *entry = used < RESERVED ? &reserved[used++] : malloc(sizeof *entry);
    if (!entry) return -1;
    *entry = (handler){latest, function, argument};
    latest = entry;
    return 0;
}

static void call(void *function) { ((void (*)(void))function)(); }

int atexit(void (*function)(void)) { return __cxa_atexit(call, (void *)function, NULL); }

__attribute__((destructor)) static void run_handlers(void) {
    while (latest) {
        handler *entry = latest;
        latest = entry->earlier;
        entry->function(entry->argument);
    }
}

/* The only thread ends with the program. */
int __cxa_thread_atexit(void (*function)(void *), void *argument, void *module) {
    return __cxa_atexit(function, argument, module);
}
