#include "../internal.h"
#include "parse.h"
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

typedef unsigned long long widest;

COMPACT widest __convoy_parse_integer(const field *in, size_t *length, int base, widest largest, int is_signed) {
    int negative = peek(in, 0) == '-';
    size_t at = negative || peek(in, 0) == '+';
    int zero = peek(in, at) == '0';
    if ((!base || base == 16) && zero && (peek(in, at + 1) | 0x20) == 'x' && digit_value(peek(in, at + 2)) < 16) {
        base = 16;
        at += 2;
    }
    if (!base) base = zero ? 8 : 10;
    *length = 0;
    if (base < 2 || base > 36) return errno = EINVAL, 0;

    if (is_signed && negative) largest++;
    widest value = 0;
    int overflow = 0;
    for (unsigned digit; (digit = digit_value(peek(in, at))) < (unsigned)base; *length = ++at) {
        /* The division is needed only near the top of the range. */
        if (value > largest >> 6 && value > (largest - digit) / base) overflow = 1;
        value = value * base + digit;
    }
    if (overflow) return errno = ERANGE, largest;
    return negative ? -value : value;
}

COMPACT static widest convert(const char *text, char **end, int base, widest largest, int is_signed) {
    field in = {text, -1};
    while (is_space(*in.text)) in.text++;
    size_t length;
    widest value = __convoy_parse_integer(&in, &length, base, largest, is_signed);
    if (end) *end = (char *)(length ? in.text + length : text);
    return value;
}

long strtol(const char *text, char **end, int base) { return convert(text, end, base, LONG_MAX, 1); }
long long strtoll(const char *text, char **end, int base) { return convert(text, end, base, LLONG_MAX, 1); }
intmax_t strtoimax(const char *text, char **end, int base) { return strtoll(text, end, base); }
unsigned long strtoul(const char *text, char **end, int base) { return convert(text, end, base, ULONG_MAX, 0); }
widest strtoull(const char *text, char **end, int base) { return convert(text, end, base, ULLONG_MAX, 0); }
uintmax_t strtoumax(const char *text, char **end, int base) { return strtoull(text, end, base); }
int atoi(const char *text) { return strtol(text, NULL, 10); }
long atol(const char *text) { return strtol(text, NULL, 10); }
long long atoll(const char *text) { return strtoll(text, NULL, 10); }
