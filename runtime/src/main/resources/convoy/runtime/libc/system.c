/* What portable programs ask of an operating system, answered for a machine that has none. */
#include <errno.h>
#include <stdlib.h>
#include <time.h>

char *getenv(const char *name) { return NULL; }

int system(const char *command) { return command ? (errno = ENOSYS, -1) : 0; }

clock_t clock(void) { return -1; }

time_t time(time_t *result) { return result ? *result = -1 : -1; }

double difftime(time_t end, time_t start) { return (double)(end - start); }
