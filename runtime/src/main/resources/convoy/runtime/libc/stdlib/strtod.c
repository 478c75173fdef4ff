/* Correctly rounded conversion of text to float and double, in integer arithmetic. */
#include "../decimal.h"
#include "../internal.h"
#include "parse.h"
#include <errno.h>
#include <float.h>
#include <stdlib.h>

/* Far beyond every format, and far from overflowing an int. */
enum { HUGE_EXPONENT = 1 << 24 };

COMPACT static size_t match(const field *in, size_t at, const char *lower_case) {
    size_t length = 0;
    for (; lower_case[length]; length++)
        if ((peek(in, at + length) | 0x20) != lower_case[length]) return 0;
    return length;
}

/* Reads an exponent such as "e-5" if one follows, and otherwise gives 0. */
COMPACT static int read_exponent(const field *in, size_t *position, int letter) {
    size_t at = *position;
    if ((peek(in, at++) | 0x20) != letter) return 0;
    int negative = peek(in, at) == '-', value = 0;
    at += negative || peek(in, at) == '+';
    for (; is_digit(peek(in, at)); *position = ++at)
        if (value < HUGE_EXPONENT) value = value * 10 + peek(in, at) - '0';
    return negative ? -value : value;
}

COMPACT static int starts_number(const field *in, size_t at, unsigned base) {
    return digit_value(peek(in, at + (peek(in, at) == '.'))) < base;
}

COMPACT static void read_decimal(const field *in, size_t *at, decimal *number) {
    __convoy_decimal_set(number, 0);
    for (int in_fraction = 0, seen = 0;; ++*at) {
        int c = peek(in, *at);
        if (c == '.' && !in_fraction++) continue;
        if (!is_digit(c)) break;
        number->point += !in_fraction;
        if (!seen && c == '0') {
            number->point--;
        } else if (seen < DECIMAL_DIGITS) {
            number->digits[seen++] = c - '0';
            if (c != '0') number->count = seen;
        } else {
            number->inexact |= c != '0';
        }
    }
    number->point += read_exponent(in, at, 'e');
}

/* Returns the power of two by which the number is still to be multiplied. */
COMPACT static int read_hexadecimal(const field *in, size_t *at, decimal *number) {
    bits leading = 0;
    int power = 0;
    for (int in_fraction = 0;; ++*at) {
        int c = peek(in, *at);
        if (c == '.' && !in_fraction++) continue;
        unsigned digit = digit_value(c);
        if (digit >= 16) break;
        if (in_fraction) power -= 4;
        if (leading >> (WIDTH - 4)) {
            leading |= digit != 0;
            power += 4;
        } else {
            leading = leading << 4 | digit;
        }
    }
    __convoy_decimal_set(number, leading);
    return power + read_exponent(in, at, 'p');
}

/* The bits of the double that holds number * 2^power, rounded to the precision and range of a format. */
COMPACT static bits nearest(decimal *number, int power, int precision, int max_exponent) {
    if (!number->count) return 0;
    if (number->point > DBL_MAX_10_EXP + 1) return errno = ERANGE, INFINITE;
    if (number->point < DBL_MIN_10_EXP - 2 * DBL_DIG) return errno = ERANGE, 0;
    /* Bring the number into [1/2, 1). As 2^3 < 10, a step of three bits for each digit never goes too far up. */
    while (number->point || number->digits[0] < 5) {
        int step = number->point ? -3 * number->point : 1;
        __convoy_decimal_scale(number, step);
        power -= step;
    }
    int missing = 3 - max_exponent - power, kept = missing > 0 ? precision - missing : precision;
    if (kept < 0) return errno = ERANGE, 0;
    __convoy_decimal_scale(number, kept);
    if (missing > 0 && (number->count > number->point || number->inexact)) errno = ERANGE;
    __convoy_decimal_round(number, number->point);

    bits significand = 0;
    for (int i = 0; i < number->point; i++) significand = significand * 10 + digit_at(number, i);
    if (!significand) return 0;
    if (power + (int)(significand >> kept) > max_exponent) return errno = ERANGE, INFINITE;
    for (power -= kept; significand < UNIT && power > LOWEST_EXPONENT; power--) significand <<= 1;
    return ((bits)(power - LOWEST_EXPONENT) << FRACTION_BITS) + significand;
}

COMPACT double __convoy_parse_real(const field *in, size_t *length, int as_float) {
    bits sign = peek(in, 0) == '-' ? SIGN : 0;
    size_t at = sign || peek(in, 0) == '+';
    if (match(in, at, "inf")) {
        *length = at + 3 + match(in, at + 3, "inity");
        return from_bits(sign | INFINITE);
    }
    if (match(in, at, "nan")) {
        *length = at += 3;
        if (peek(in, at) == '(') {
            do at++;
            while (digit_value(peek(in, at)) < 36 || peek(in, at) == '_');
            if (peek(in, at) == ')') *length = at + 1;
        }
        return from_bits(sign | INFINITE | UNIT >> 1);
    }
    *length = 0;
    if (!starts_number(in, at, 10)) return 0;
    decimal number;
    int power = 0;
    if (peek(in, at) == '0' && match(in, at + 1, "x") && starts_number(in, at + 2, 16)) {
        at += 2;
        power = read_hexadecimal(in, &at, &number);
    } else {
        read_decimal(in, &at, &number);
    }
    *length = at;
    if (as_float) return from_bits(sign | nearest(&number, power, FLT_MANT_DIG, FLT_MAX_EXP));
    return from_bits(sign | nearest(&number, power, DBL_MANT_DIG, DBL_MAX_EXP));
}

COMPACT static double convert(const char *text, char **end, int as_float) {
    field in = {text, -1};
    while (is_space(*in.text)) in.text++;
    size_t length;
    double value = __convoy_parse_real(&in, &length, as_float);
    if (end) *end = (char *)(length ? in.text + length : text);
    return value;
}

float strtof(const char *text, char **end) { return convert(text, end, 1); }
double strtod(const char *text, char **end) { return convert(text, end, 0); }
long double strtold(const char *text, char **end) { return convert(text, end, 0); }
double atof(const char *text) { return convert(text, NULL, 0); }
