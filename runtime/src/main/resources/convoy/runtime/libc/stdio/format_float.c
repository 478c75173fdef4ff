/* printf's %a, %e, %f and %g: exact digits, in integer arithmetic. */
#include "../decimal.h"
#include "../internal.h"
#include "format.h"

/* The digits around the point, and an exponent after them if `exponent_letter` is not 0. */
typedef struct {
    int point, fraction_digits;
    int exponent_letter, exponent, least_exponent_digits;
} layout;

COMPACT static void write_number(conversion *spec, const char *prefix, const decimal *number, const layout *shape) {
    char reversed_suffix[8];
    int suffix_length = 0;
    if (shape->exponent_letter) {
        unsigned rest = shape->exponent < 0 ? -shape->exponent : shape->exponent;
        for (; rest || suffix_length < shape->least_exponent_digits; rest /= 10)
            reversed_suffix[suffix_length++] = '0' + rest % 10;
        reversed_suffix[suffix_length++] = shape->exponent < 0 ? '-' : '+';
        reversed_suffix[suffix_length++] = shape->exponent_letter | (spec->letter & 0x20);
    }
    int first = shape->point > 0 ? 0 : shape->point - 1, end = shape->point + shape->fraction_digits;
    int has_point = shape->fraction_digits || spec->flags & ALTERNATE;
    __convoy_format_begin(spec, prefix, end - first + has_point + suffix_length);
    for (int i = first; i < end; i++) {
        put(spec->out, digit_character(spec, digit_at(number, i)));
        if (has_point && i == shape->point - 1) put(spec->out, '.');
    }
    while (suffix_length) put(spec->out, reversed_suffix[--suffix_length]);
}

/* Fills the number with hexadecimal digits. */
COMPACT static void lay_out_hexadecimal(const conversion *spec, unpacked parts, decimal *number, layout *shape) {
    enum { DIGITS = (FRACTION_BITS + 3) / 4 };
    bits digits = parts.significand << (4 * DIGITS - FRACTION_BITS);
    if (spec->precision >= 0 && spec->precision < DIGITS) {
        bits last = (bits)1 << 4 * (DIGITS - spec->precision);
        digits = (digits + last / 2 - !(digits & last)) & -last;
    }
    number->count = 0;
    for (int i = DIGITS; i >= 0; i--, digits >>= 4)
        if ((number->digits[i] = digits & 15) && !number->count) number->count = i + 1;
    int needed = number->count ? number->count - 1 : 0;
    *shape = (layout){1, spec->precision < 0 ? needed : spec->precision, 'P', parts.exponent + FRACTION_BITS, 1};
}

COMPACT static void lay_out_decimal(const conversion *spec, unpacked parts, decimal *number, layout *shape) {
    int style = spec->letter | 0x20, precision = spec->precision < 0 ? 6 : spec->precision;
    __convoy_decimal_set(number, parts.significand);
    __convoy_decimal_scale(number, parts.exponent);
    if (!number->count) number->point = 1;
    if (style == 'g' && precision) precision--;
    __convoy_decimal_round(number, precision + (style == 'f' ? number->point : 1));

    int exponent = number->point - 1;
    if (style == 'f') *shape = (layout){number->point, precision};
    else if (style == 'g' && exponent >= -4 && exponent <= precision) *shape = (layout){number->point, precision - exponent};
    else *shape = (layout){1, precision, 'E', exponent, 2};
    if (style == 'g' && !(spec->flags & ALTERNATE))
        shape->fraction_digits = number->count > shape->point ? number->count - shape->point : 0;
}

COMPACT void __convoy_format_float(conversion *spec, va_list *arguments) {
    double value = va_arg(*arguments, double);
    const char *sign = sign_prefix(spec, is_negative(value));
    if (size_of(value) >= INFINITE) {
        spec->flags &= ~ZEROS;
        __convoy_format_begin(spec, sign, 3);
        for (const char *name = size_of(value) == INFINITE ? "INF" : "NAN"; *name; name++)
            put(spec->out, *name | (spec->letter & 0x20));
        return;
    }
    unpacked parts = size_of(value) ? unpack(value) : (unpacked){0, -FRACTION_BITS};
    decimal number;
    layout shape;
    if ((spec->letter | 0x20) == 'a') {
        char prefix[] = {*sign, '0', spec->letter + ('x' - 'a'), '\0'};
        lay_out_hexadecimal(spec, parts, &number, &shape);
        write_number(spec, prefix + !*sign, &number, &shape);
    } else {
        lay_out_decimal(spec, parts, &number, &shape);
        write_number(spec, sign, &number, &shape);
    }
}
