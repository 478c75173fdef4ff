/* Parses printf's formats, and converts everything but floats. */
#include "format.h"
#include "../internal.h"

typedef unsigned long long widest;

COMPACT static void repeat(sink *out, int c, int count) {
    while (count-- > 0) put(out, c);
}

COMPACT void __convoy_format_begin(conversion *spec, const char *prefix, int length) {
    for (const char *at = prefix; *at; at++) length++;
    int padding = spec->flags & LEFT ? 0 : spec->width - length;
    if (!(spec->flags & ZEROS)) repeat(spec->out, ' ', padding);
    while (*prefix) repeat(spec->out, *prefix++, 1);
    if (spec->flags & ZEROS) repeat(spec->out, '0', padding);
}

COMPACT static void write_field(conversion *spec, const char *prefix, int zeros, const char *text, int length) {
    __convoy_format_begin(spec, prefix, zeros + length);
    repeat(spec->out, '0', zeros);
    while (length--) repeat(spec->out, *text++, 1);
}

COMPACT static void format_integer(conversion *spec, widest value, int size) {
    int letter = spec->letter, is_signed = letter == 'd' || letter == 'i';
    widest mask = size == 1 ? 0xff : size == 2 ? 0xffff : size == 4 ? 0xffffffff : (widest)-1;
    int negative = is_signed && (value & mask) > mask >> 1;
    value = (negative ? -value : value) & mask;
    const char *prefix = is_signed ? sign_prefix(spec, negative) : "";
    if (letter == 'p' || (value && spec->flags & ALTERNATE && (letter | 0x20) == 'x')) prefix = letter == 'X' ? "0X" : "0x";

    char digits[3 * sizeof value], *first = digits + sizeof digits;
    int length = 0;
    for (widest rest; value; value = rest, length++) {
        int digit;
        if (is_signed || letter == 'u') rest = value / 10, digit = value - rest * 10;
        else if (letter == 'o') rest = value >> 3, digit = value & 7;
        else rest = value >> 4, digit = value & 15;
        *--first = digit_character(spec, digit);
    }
    int least = spec->precision;
    if (least < 0) least = 1;
    else spec->flags &= ~ZEROS;
    write_field(spec, prefix, least > length ? least - length : letter == 'o' && spec->flags & ALTERNATE, first, length);
}

COMPACT static int read_count(const char **format, va_list *arguments) {
    if (**format == '*') return ++*format, va_arg(*arguments, int);
    int count = 0;
    while (is_digit(**format)) count = count * 10 + *(*format)++ - '0';
    return count;
}

static inline int flag_of(int c) {
    int flag = 1;
    for (const char *known = FLAG_CHARACTERS; *known; known++, flag += flag)
        if (*known == c) return flag;
    return 0;
}

static inline void convert(conversion *spec, int size, va_list *arguments) {
    int letter = spec->letter;
    if (letter == 's') {
        const char *text = va_arg(*arguments, const char *);
        if (!text) text = "(null)";
        int length = 0;
        while (length != spec->precision && text[length]) length++;
        write_field(spec, "", 0, text, length);
    } else if (letter == 'c') {
        char c = va_arg(*arguments, int);
        write_field(spec, "", 0, &c, 1);
    } else if (letter == 'n') {
        store_integer(va_arg(*arguments, void *), size, spec->out->count);
    } else if ((letter | 0x20) == 'a' || (unsigned)((letter | 0x20) - 'e') < 3) {
        __convoy_format_float(spec, arguments);
    } else if (letter == 'd' || letter == 'i' || letter == 'u' || letter == 'o' || letter == 'p' || (letter | 0x20) == 'x') {
        if (letter == 'p') size = sizeof(void *);
        format_integer(spec, size > (int)sizeof(int) ? va_arg(*arguments, widest) : va_arg(*arguments, unsigned), size);
    } else {
        repeat(spec->out, letter, 1);
    }
}

COMPACT int __convoy_format(sink *out, const char *format, va_list list) {
    va_list arguments;
    va_copy(arguments, list);
    while (*format) {
        int c = *format++;
        if (c != '%') {
            put(out, c);
            continue;
        }
        conversion spec = {.out = out, .precision = -1};
        for (int flag; (flag = flag_of(*format)); format++) spec.flags |= flag;
        spec.width = read_count(&format, &arguments);
        if (spec.width < 0) {
            spec.flags |= LEFT;
            spec.width = -spec.width;
        }
        if (*format == '.') {
            format++;
            spec.precision = read_count(&format, &arguments);
        }
        int size = read_length(&format, sizeof(int)), start = out->count;
        if (!(spec.letter = *format++)) break;
        convert(&spec, size, &arguments);
        if (spec.flags & LEFT) repeat(out, ' ', spec.width - (out->count - start));
    }
    va_end(arguments);
    return out->count;
}
