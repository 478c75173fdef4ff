#include "../internal.h"
#include "../stdlib/parse.h"
#include "format.h"
#include "variadic.h"
#include <limits.h>
#include <stdio.h>
#include <string.h>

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

/* %c, %s and %[. `format` points after the letter, and moves past a scan set. */
COMPACT static size_t scan_text(const field *in, int letter, const char **format, char *target) {
    const char *set = *format, *end = set;
    if (letter == '[') {
        end += *end == '^';
        if (!*end || !(end = strchr(end + 1, ']'))) return 0;
        *format = end + 1;
    }
    size_t length = 0;
    for (int c; (c = peek(in, length)); length++) {
        if (letter == 's' ? is_space(c) : letter == '[' && !in_set(c, (const void *)set, (const void *)end)) break;
        if (target) target[length] = c;
    }
    if (target && length && letter != 'c') target[length] = '\0';
    return length;
}

/* `size` is what the length modifier names, or 0 without one. */
/* Whether a number has no exponent yet, and is neither hexadecimal nor a word. */
COMPACT static int is_plain_decimal(const field *in, size_t length) {
    while (length && peek(in, length - 1) <= '9') length--;
    return !length;
}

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
        int base = letter == 'i' ? 0 : letter == 'b' ? 2 : letter == 'o' ? 8 : letter == 'd' || letter == 'u' ? 10 : 16;
        int is_signed = letter == 'd' || letter == 'i';
        long long value = __convoy_parse_integer(in, &length, base, is_signed ? LLONG_MAX : ULLONG_MAX, is_signed);
        if (target && length) store_integer(target, letter == 'p' ? sizeof(void *) : size ? size : sizeof(int), value);
    }
    return length;
}

COMPACT static const char *skip_space(const char *text) {
    while (is_space(*text)) text++;
    return text;
}

COMPACT int vsscanf(const char *text, const char *format, va_list arguments) {
    const char *at = text;
    int assigned = 0;
    va_list first;
    va_copy(first, arguments);
    for (int c; (c = *format++);) {
        if (is_space(c)) {
            at = skip_space(at);
            continue;
        }
        if (c != '%' || *format == '%') {
            if (c == '%') format++, at = skip_space(at);
            if (*at != c) return *at || assigned ? assigned : EOF;
            at++;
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
            if (target) store_integer(target, size ? size : sizeof(int), at - text);
            continue;
        }
        if (letter != 'c' && letter != '[') at = skip_space(at);
        if (!*at) return assigned ? assigned : EOF;
        field in = {at, width ? width : letter == 'c' ? 1 : (size_t)-1};
        size_t length = strchr("cs[", letter) ? scan_text(&in, letter, &format, target) : scan_number(&in, letter, size, target);
        if (!length) break;
        at += length;
        assigned += !suppressed;
    }
    return assigned;
}

int sscanf(const char *text, const char *format, ...) { RETURN_WITH_ARGUMENTS(vsscanf, text, format); }
