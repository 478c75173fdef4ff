/* The scanf family, from memory. */

typedef struct {
    const char *start, *at;
} source;

enum { END = '\0' };

#include "scanner.h"

COMPACT static const char *after_space(const char *text) {
    while (is_space(*text)) text++;
    return text;
}

COMPACT static size_t scan_text(const field *in, int letter, const char **format, char *target) {
    const char *set = *format, *end = set;
    if (letter == '[' && !(end = skip_set(format))) return 0;
    size_t length = 0;
    for (int c; (c = peek(in, length)) && !ends_text(c, letter, set, end); length++) {
        if (target) target[length] = c;
    }
    if (target && length && letter != 'c') target[length] = '\0';
    return length;
}

INLINE int next(source *in) { return (unsigned char)*in->at; }
INLINE void advance(source *in) { in->at++; }
INLINE void skip_space(source *in) { in->at = after_space(in->at); }
INLINE size_t count_read(source *in) { return in->at - in->start; }

INLINE int take_field(source *in, size_t width, int letter, const char **format, int size, void *target) {
    field part = {in->at, width};
    size_t length = is_text_conversion(letter) ? scan_text(&part, letter, format, target) : scan_number(&part, letter, size, target);
    if (!length) return 0;
    in->at += length;
    return 1;
}

COMPACT int vsscanf(const char *text, const char *format, va_list arguments) {
    return scan(&(source){text, text}, format, arguments);
}

int sscanf(const char *text, const char *format, ...) { RETURN_WITH_ARGUMENTS(vsscanf, text, format); }
