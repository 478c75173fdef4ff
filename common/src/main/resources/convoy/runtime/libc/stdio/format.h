/* The formatter behind the printf family. */
#pragma once
#include <stdarg.h>

/* Where characters go. It is a function, so that sprintf works on a machine that cannot print. */
typedef struct sink {
    void (*put)(struct sink *, int c);
    int count;
} sink;

/* One conversion's flags, in the order of FLAG_CHARACTERS. */
#define FLAG_CHARACTERS "-+ #0"
enum { LEFT = 1, PLUS = 2, SPACE = 4, ALTERNATE = 8, ZEROS = 16 };

typedef struct {
    sink *out;
    int flags, width;
    int precision; /* negative if there is none */
    int letter;
} conversion;

/* Returns the number of characters. */
int __convoy_format(sink *out, const char *format, va_list arguments);

/* Writes the padding and the prefix (a sign or 0x) that come before a body of `length` characters. */
void __convoy_format_begin(conversion *spec, const char *prefix, int length);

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

/* Reads a length modifier of printf or scanf. Returns the size of the integer type that it names, or `plain`. */
static inline int read_length(const char **format, int plain) {
    for (int size = plain;; ++*format) {
        int c = **format;
        if (c == 'h') size = size == sizeof(short) ? 1 : sizeof(short);
        else if (c == 'j' || c == 'L' || (c == 'l' && (*format)[-1] == 'l')) size = sizeof(long long);
        else if (c == 'l' || c == 'z' || c == 't') size = sizeof(long);
        else return size;
    }
}

static inline void store_integer(void *target, int size, long long value) {
    if (size == 1) *(char *)target = value;
    else if (size == sizeof(short)) *(short *)target = value;
    else if (size == sizeof(int)) *(int *)target = value;
    else *(long long *)target = value;
}
