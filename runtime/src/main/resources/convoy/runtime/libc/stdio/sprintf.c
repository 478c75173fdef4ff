/* The printf family, to memory. */
#include "../internal.h"
#include "format.h"
#include "variadic.h"
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    sink base;
    char *text;
    size_t size;
} buffer;

static void store(sink *out, int c) {
    buffer *into = (buffer *)out;
    if ((size_t)out->count < into->size) into->text[out->count] = c;
}

COMPACT int vsnprintf(char *text, size_t size, const char *format, va_list arguments) {
    buffer into = {{store}, text, size};
    int result = __convoy_format(&into.base, format, arguments);
    size_t length = into.base.count;
    if (size) text[length < size ? length : size - 1] = '\0';
    return result;
}

int vsprintf(char *text, const char *format, va_list arguments) { return vsnprintf(text, -1, format, arguments); }

COMPACT int vasprintf(char **result, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    *result = length < 0 ? NULL : malloc(length + 1);
    return *result ? vsprintf(*result, format, arguments) : -1;
}

int sprintf(char *text, const char *format, ...) { RETURN_WITH_ARGUMENTS(vsprintf, text, format); }

int siprintf(char *text, const char *format, ...) { RETURN_WITH_ARGUMENTS(vsprintf, text, format); }

int snprintf(char *text, size_t size, const char *format, ...) { RETURN_WITH_ARGUMENTS(vsnprintf, text, size, format); }

int sniprintf(char *text, size_t size, const char *format, ...) { RETURN_WITH_ARGUMENTS(vsnprintf, text, size, format); }

int asprintf(char **text, const char *format, ...) { RETURN_WITH_ARGUMENTS(vasprintf, text, format); }
