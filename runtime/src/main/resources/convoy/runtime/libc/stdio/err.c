/* BSD's messages. They start with what the simulator gives as argv[0]. */
#include "../internal.h"
#include <err.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

COMPACT static void report(const char *reason, const char *format, va_list arguments) {
    fputs("program: ", stderr);
    if (format) vfprintf(stderr, format, arguments);
    if (format && reason) fputs(": ", stderr);
    if (reason) fputs(reason, stderr);
    fputs("\n", stderr);
}

#define REPORT(reason)                 \
    va_list arguments;                 \
    va_start(arguments, format);       \
    report(reason, format, arguments); \
    va_end(arguments)

void warn(const char *format, ...) { REPORT(strerror(errno)); }
void warnx(const char *format, ...) { REPORT(NULL); }

void err(int status, const char *format, ...) {
    REPORT(strerror(errno));
    exit(status);
}

void errx(int status, const char *format, ...) {
    REPORT(NULL);
    exit(status);
}
