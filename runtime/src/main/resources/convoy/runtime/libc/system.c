/* What portable programs ask of an operating system, answered for a machine that has none. */
#include <errno.h>
#include <stdlib.h>

char *getenv(const char *name) { return NULL; }

int system(const char *command) { return command ? (errno = ENOSYS, -1) : 0; }
