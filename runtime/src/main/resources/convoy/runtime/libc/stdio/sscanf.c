/* The scanf family, from memory. */
#include <stddef.h>

typedef struct {
    const char *text;
    size_t count;
} source;

#include "scanner.h"

static int next(source *in) { return in->text[in->count] ? (unsigned char)in->text[in->count] : EOF; }

static void advance(source *in) { in->count++; }

static int take_number(source *in, size_t width, int letter, int size, void *target) {
    size_t length = scan_number(&(field){in->text + in->count, width}, letter, size, target);
    in->count += length;
    return length != 0;
}

COMPACT int vsscanf(const char *text, const char *format, va_list arguments) { return scan(&(source){text}, format, arguments); }

int sscanf(const char *text, const char *format, ...) { RETURN_WITH_ARGUMENTS(vsscanf, text, format); }
