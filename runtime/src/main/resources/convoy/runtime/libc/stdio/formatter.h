/*
 * Parses printf's formats, and converts everything but floats. It is compiled twice. With FULL it knows all of C23 and
 * POSIX; without, it leaves out what the linker's test for a plain format (PrintFormats) rules out.
 */
#include "../internal.h"
#include "format.h"
#include <errno.h>
#include <stddef.h>

#define repeat __convoy_format_repeat
#define write_field __convoy_format_field

#if FULL
typedef unsigned long long widest;
#else
typedef unsigned long widest;
#endif

/* In pieces of 16 bits where it takes two words, since the library's long division is large and slow. */
static inline widest tenth(widest value) {
    if (value == (unsigned long)value) return (unsigned long)value / 10;
    unsigned high = (unsigned long long)value >> 32, middle = high % 10 << 16 | (unsigned)value >> 16;
    unsigned low = middle % 10 << 16 | (value & 0xffff);
    return (unsigned long long)(high / 10) << 32 | (middle / 10 << 16 | low / 10);
}

COMPACT static void format_integer(conversion *spec, widest value, int size) {
    int letter = spec->letter, is_signed = letter == 'd' || letter == 'i', is_binary = FULL && (letter | 0x20) == 'b';
    widest mask = size == 1 ? 0xff : size == 2 ? 0xffff : size == 4 ? 0xffffffff : (widest)-1;
    int negative = is_signed && (value & mask) > mask >> 1;
    value = (negative ? -value : value) & mask;
    const char *prefix = is_signed ? sign_prefix(spec, negative) : "";
    if (letter == 'p' || (value && spec->flags & ALTERNATE && (letter | 0x20) == 'x')) prefix = letter == 'X' ? "0X" : "0x";
    if (is_binary && value && spec->flags & ALTERNATE) prefix = letter == 'B' ? "0B" : "0b";

    char digits[(FULL ? 8 : 3) * sizeof value], *first = digits + sizeof digits;
    int length = 0;
    for (widest rest; value; value = rest, length++) {
        int digit;
        if (is_signed || letter == 'u') rest = tenth(value), digit = (unsigned)value - (unsigned)rest * 10;
        else if (letter == 'o') rest = value >> 3, digit = value & 7;
        else if (is_binary) rest = value >> 1, digit = value & 1;
        else rest = value >> 4, digit = value & 15;
        *--first = digit_character(spec, digit);
    }
    int least = spec->precision;
    if (least < 0) least = 1;
    else spec->flags &= ~ZEROS;
    write_field(spec, prefix, least > length ? least - length : letter == 'o' && spec->flags & ALTERNATE, first, length);
}

/* %lc and %ls, in the "C" locale, whose characters are ASCII. Tells whether it could. */
COMPACT static int format_wide(conversion *spec, const wchar_t *text, int length) {
    for (int i = 0; i < length; i++)
        if ((unsigned)text[i] > 0x7f) return errno = EILSEQ, 0;
    __convoy_format_begin(spec, "", length);
    while (length--) put(spec->out, *text++);
    return 1;
}

/* The arguments of one call. */
typedef struct {
    va_list next;
#if FULL
    va_list first;
    const char *format;
#endif
} supply;

/* Makes the argument at a position the next one. 0 changes nothing. */
static inline void seek(supply *arguments, int position) {
#if FULL
    if (!position) return;
    va_copy(arguments->next, arguments->first);
    __convoy_format_skip(arguments->format, &arguments->next, position);
#endif
}

COMPACT static int read_count(const char **format, supply *arguments) {
    if (**format != '*') return read_decimal(format);
    ++*format;
    seek(arguments, FULL ? read_position(format) : 0);
    return va_arg(arguments->next, int);
}

static inline int flag_of(int c) {
    int flag = 1;
    for (const char *known = FULL ? FLAG_CHARACTERS IDLE_FLAG_CHARACTERS : FLAG_CHARACTERS; *known; known++, flag += flag)
        if (*known == c) return flag;
    return 0;
}

/* Tells whether it could. */
static inline int convert(conversion *spec, int size, int is_long, va_list *arguments) {
    int letter = spec->letter;
    if (FULL && (letter == 'S' || (letter == 's' && is_long))) {
        const wchar_t *text = va_arg(*arguments, const wchar_t *);
        if (!text) text = L"(null)";
        int length = 0;
        while (length != spec->precision && text[length]) length++;
        return format_wide(spec, text, length);
    } else if (FULL && (letter == 'C' || (letter == 'c' && is_long))) {
        return format_wide(spec, &(wchar_t){va_arg(*arguments, int)}, 1);
    } else if (letter == 's') {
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
    } else if (is_float_conversion(letter)) {
        __convoy_format_float(spec, arguments);
    } else if (letter == 'd' || letter == 'i' || letter == 'u' || letter == 'o' || letter == 'p' || (letter | 0x20) == 'x' ||
               (FULL && (letter | 0x20) == 'b')) {
        if (letter == 'p') size = sizeof(void *);
        format_integer(spec, size > (int)sizeof(int) ? va_arg(*arguments, widest) : va_arg(*arguments, unsigned), size);
    } else {
        repeat(spec->out, letter, 1);
    }
    return 1;
}

COMPACT int FORMATTER(sink *out, const char *format, va_list list) {
    supply arguments;
    va_copy(arguments.next, list);
#if FULL
    va_copy(arguments.first, list);
    arguments.format = format;
#endif
    while (*format) {
        int c = *format++;
        if (c != '%') {
            put(out, c);
            continue;
        }
        conversion spec = {.out = out, .precision = -1};
        int position = FULL ? read_position(&format) : 0;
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
        int is_long = *format == 'l', start = out->count;
        int size = FULL ? read_length(&format, sizeof(int)) : read_classic_length(&format, sizeof(int), sizeof(widest));
        if (!(spec.letter = *format++)) break;
        seek(&arguments, position);
        if (!convert(&spec, size, is_long, &arguments.next)) return -1;
        if (spec.flags & LEFT) repeat(out, ' ', spec.width - (out->count - start));
    }
    return out->count;
}
