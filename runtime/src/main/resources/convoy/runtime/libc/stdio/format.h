/* The formatter behind the printf family. */
#pragma once
#include "../internal.h"
#include <stdarg.h>

/* Where characters go. It is a function, so that sprintf works on a machine that cannot print. */
typedef struct sink {
    void (*put)(struct sink *, int c);
    int count;
} sink;

/* One conversion's flags, in the order of FLAG_CHARACTERS. */
#define FLAG_CHARACTERS "-+ #0"
enum { LEFT = 1, PLUS = 2, SPACE = 4, ALTERNATE = 8, ZEROS = 16 };

/* Grouping and a locale's own digits, of which the "C" locale has neither. */
#define IDLE_FLAG_CHARACTERS "'I"

typedef struct {
    sink *out;
    int flags, width;
    int precision; /* negative if there is none */
    int letter;
} conversion;

/* Returns the number of characters, or -1 for a wide character that has no encoding. */
int __convoy_format(sink *out, const char *format, va_list arguments);

/* Writes the padding and the prefix (a sign or 0x) that come before a body of `length` characters. */
void __convoy_format_begin(conversion *spec, const char *prefix, int length);

/* Writes a prefix, zeros and a text, after their padding. */
void __convoy_format_field(conversion *spec, const char *prefix, int zeros, const char *text, int length);

void __convoy_format_repeat(sink *out, int c, int count);

/* Moves from the first argument to that at a position. Only the format tells the sizes of those between. */
void __convoy_format_skip(const char *format, va_list *arguments, int position);

/* The linker substitutes __convoy_format_float__nofloat in a program that passes no float to a variadic function. */
void __convoy_format_float(conversion *spec, va_list *arguments);

static inline void put(sink *out, int c) {
    out->put(out, c);
    out->count++;
}

static inline const char *sign_prefix(const conversion *spec, int negative) {
    return negative ? "-" : spec->flags & PLUS ? "+" : spec->flags & SPACE ? " " : "";
}

/* A digit of a base up to 16, in the case of the conversion's letter. */
static inline int digit_character(const conversion *spec, int digit) {
    return digit < 10 ? '0' + digit : ('A' - 10 + digit) | (spec->letter & 0x20);
}

static inline int is_float_conversion(int letter) { return (letter | 0x20) == 'a' || (unsigned)((letter | 0x20) - 'e') < 3; }

__attribute__((minsize)) static inline int read_decimal(const char **format) {
    int number = 0;
    while (is_digit(**format)) number = number * 10 + *(*format)++ - '0';
    return number;
}

/* Reads the n of "n$" if that comes next, and otherwise gives 0. */
COMPACT static int read_position(const char **format) {
    const char *at = *format;
    int position = read_decimal(&at);
    return *at == '$' ? *format = at + 1, position : 0;
}

/* Reads a length modifier of C99's printf or scanf. Returns the size of the integer type that it names, or `plain`. */
static inline int read_classic_length(const char **format, int plain, int longest) {
    for (int size = plain;; ++*format) {
        int c = **format;
        if (c == 'h') size = size == sizeof(short) ? 1 : sizeof(short);
        else if (c == 'j' || c == 'L' || (c == 'l' && (*format)[-1] == 'l')) size = longest;
        else if (c == 'l' || c == 'z' || c == 't') size = sizeof(long);
        else return size;
    }
}

/* Also knows C23's wN and wfN, and BSD's q. The fast types are the exact ones here. */
COMPACT static int read_length(const char **format, int plain) {
    if (**format == 'q') return ++*format, sizeof(long long);
    if (**format != 'w') return read_classic_length(format, plain, sizeof(long long));
    *format += 1 + ((*format)[1] == 'f');
    unsigned size = (unsigned)read_decimal(format) / 8;
    return size < sizeof(long long) ? size : sizeof(long long);
}

static inline void store_integer(void *target, int size, long long value) {
    if (size == 1) *(char *)target = value;
    else if (size == sizeof(short)) *(short *)target = value;
    else if (size == sizeof(int)) *(int *)target = value;
    else *(long long *)target = value;
}
