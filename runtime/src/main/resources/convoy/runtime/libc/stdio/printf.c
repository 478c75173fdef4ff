/* The printf family, to the console. */
#include "../internal.h"
#include "variadic.h"
#include "format.h"
#include <stdio.h>

static void print(sink *out, int c) { _TCE_STDOUT(c); }

int vprintf(const char *format, va_list arguments) { return __convoy_format(&(sink){print}, format, arguments); }

int vfprintf(FILE *stream, const char *format, va_list arguments) { return vprintf(format, arguments); }

int printf(const char *format, ...) { RETURN_WITH_ARGUMENTS(vprintf, format); }

int iprintf(const char *format, ...) { RETURN_WITH_ARGUMENTS(vprintf, format); }

int fprintf(FILE *stream, const char *format, ...) { RETURN_WITH_ARGUMENTS(vfprintf, stream, format); }

int fiprintf(FILE *stream, const char *format, ...) { RETURN_WITH_ARGUMENTS(vfprintf, stream, format); }
