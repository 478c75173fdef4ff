/*
 * The scanner behind the scanf family. It is compiled once for strings and once for streams, so that sscanf needs no
 * stream. The includer defines the type `source` and the character END, and after this file the functions that are
 * only declared here.
 */
#include "../internal.h"
#include "../stdlib/parse.h"
#include "format.h"
#include "variadic.h"
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define INLINE __attribute__((always_inline)) static inline

/* `set` points after the '[' of a scan set, and `end` at its closing ']'. */
COMPACT static int in_set(int c, const unsigned char *set, const unsigned char *end) {
    int inverted = *set == '^';
    for (set += inverted; set < end; set++) {
        int first = *set;
        if (set[1] == '-' && set + 2 < end) set += 2;
        if (c >= first && c <= *set) return !inverted;
    }
    return inverted;
}

/* Whether a number has no exponent yet, and is neither hexadecimal nor a word. */
COMPACT static int is_plain_decimal(const field *in, size_t length) {
    while (length && peek(in, length - 1) <= '9') length--;
    return !length;
}

/* 0 stands for the base that the number's prefix names. */
INLINE int base_of(int letter) {
    return letter == 'i' ? 0 : letter == 'b' ? 2 : letter == 'o' ? 8 : letter == 'd' || letter == 'u' ? 10 : 16;
}

/* `size` is what the length modifier names, or 0 without one. */
COMPACT static size_t scan_number(const field *in, int letter, int size, void *target) {
    size_t length = 0;
    if (is_float_conversion(letter)) {
        double value = __convoy_parse_real(in, &length, !size);
        if (target && length && size) *(double *)target = value;
        if (target && length && !size) *(float *)target = value;
        /* A field is read with one character of look-ahead, so an exponent without digits is gone too, as in glibc. */
        if (length && is_plain_decimal(in, length) && (peek(in, length) | ' ') == 'e') {
            length++;
            length += peek(in, length) == '+' || peek(in, length) == '-';
        }
    } else if (strchr("diuoxXpb", letter)) {
        int base = base_of(letter), is_signed = letter == 'd' || letter == 'i';
        long long value = __convoy_parse_integer(in, &length, base, is_signed ? LLONG_MAX : ULLONG_MAX, is_signed);
        if (target && length) store_integer(target, letter == 'p' ? sizeof(void *) : size ? size : sizeof(int), value);
    }
    return length;
}

/* Where the scan set at `format` ends, after moving `format` past it. Null if it is not closed. */
INLINE const char *skip_set(const char **format) {
    const char *end = *format + (**format == '^');
    if (!*end || !(end = strchr(end + 1, ']'))) return NULL;
    *format = end + 1;
    return end;
}

INLINE int is_text_conversion(int letter) { return strchr("cs[", letter) != NULL; }

INLINE int ends_text(int c, int letter, const char *set, const char *end) {
    return letter == 's' ? is_space(c) : letter == '[' && !in_set(c, (const void *)set, (const void *)end);
}

/* The next character, which stays unread, or END. */
static int next(source *in);

static void advance(source *in);
static void skip_space(source *in);
static size_t count_read(source *in);

/* Reads and stores a field of at most `width` characters, and tells whether there was one. `format` points after the letter. */
static int take_field(source *in, size_t width, int letter, const char **format, int size, void *target);

INLINE int scan(source *in, const char *format, va_list arguments) {
    int assigned = 0;
    va_list first;
    va_copy(first, arguments);
    for (int c; (c = (unsigned char)*format++);) {
        if (is_space(c)) {
            skip_space(in);
            continue;
        }
        if (c != '%' || *format == '%') {
            if (c == '%') format++, skip_space(in);
            if (next(in) != c) return next(in) != END || assigned ? assigned : EOF;
            advance(in);
            continue;
        }
        int position = read_position(&format), suppressed = *format == '*';
        format += suppressed;
        size_t width = read_decimal(&format);
        int size = read_length(&format, 0), letter = *format++;
        if (!letter) break;
        if (position) va_copy(arguments, first);
        while (--position > 0) (void)va_arg(arguments, void *);
        void *target = suppressed ? NULL : va_arg(arguments, void *);
        if (letter == 'n') {
            if (target) store_integer(target, size ? size : sizeof(int), count_read(in));
            continue;
        }
        if (letter != 'c' && letter != '[') skip_space(in);
        if (next(in) == END) return assigned ? assigned : EOF;
        if (!width) width = letter == 'c' ? 1 : (size_t)-1;
        if (!take_field(in, width, letter, &format, size, target)) break;
        assigned += !suppressed;
    }
    return assigned;
}
