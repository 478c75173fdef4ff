/* std::to_chars for floating point, which std::format needs too. It leans on printf and strtod: exact, but slow. */
#include "libcxx.h"
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

BEGIN_LIBCXX
enum class chars_format { shorter, scientific, fixed, general, hex };

struct to_chars_result {
    char *end;
    int error;
};
END_LIBCXX

using std::chars_format, std::to_chars_result;

static to_chars_result deliver(char *first, char *last, const char *text) {
    size_t length = strlen(text);
    if (length > size_t(last - first)) return {last, EOVERFLOW};
    return {static_cast<char *>(mempcpy(first, text, length)), 0};
}

/* A negative precision is printf's default. */
static to_chars_result print(char *first, char *last, double value, chars_format format, int precision) {
    static const char conversions[][5] = {"%.*g", "%.*e", "%.*f", "%.*g", "%.*a"};
    const char *conversion = conversions[int(format)];
    size_t length = snprintf(nullptr, 0, conversion, precision, value);
    if (length > size_t(last - first) + strlen("0x")) return {last, EOVERFLOW};
    char *text = static_cast<char *>(alloca(length + 1));
    sprintf(text, conversion, precision, value);
    if (char *x = strchr(text, 'x')) memmove(x - 1, x + 1, strlen(x));
    return deliver(first, last, text);
}

/* Writes, as %e does, the fewest digits that read back as the value. Returns how many follow the point. */
static int fewest_digits(char *text, double value, bool is_float) {
    auto reads_back = [&] { return (is_float ? strtof(text, nullptr) : strtod(text, nullptr)) == value; };
    for (int precision = 0;; precision++) {
        sprintf(text, "%.*e", precision, value);
        if (reads_back()) return precision;
        /* More numbers round to a power of two from above than from below, so the nearest text may miss and the next hit. */
        char *last_digit = strchr(text, 'e') - 1;
        if (*last_digit != '9' && (++*last_digit, reads_back())) return precision;
    }
}

static to_chars_result print_shortest(char *first, char *last, double value, bool is_float, chars_format format) {
    if (format == chars_format::hex || !isfinite(value)) return print(first, last, value, format, -1);
    char text[32];
    int old_errno = errno, precision = fewest_digits(text, value, is_float), exponent = atoi(strchr(text, 'e') + 1);
    errno = old_errno;

    int sign = *text == '-', whole = exponent < 0 ? 1 : exponent + 1, fraction = precision > exponent ? precision - exponent : 0;
    int fixed_length = sign + whole + (fraction ? 1 + fraction : 0);
    bool is_fixed = format == chars_format::shorter   ? fixed_length <= int(strlen(text))
                    : format == chars_format::general ? exponent >= -4 && exponent < 6
                                                      : format == chars_format::fixed;
    if (!is_fixed) return deliver(first, last, text);
    if (!fraction) return print(first, last, value, chars_format::fixed, 0);
    if (fixed_length > last - first) return {last, EOVERFLOW};
    if (sign) *first++ = '-';
    for (int place = whole - 1; place >= -fraction; place--) {
        int digit = exponent - place;
        if (place == -1) *first++ = '.';
        *first++ = digit < 0 ? '0' : text[sign + digit + (digit > 0)];
    }
    return {first, 0};
}

BEGIN_LIBCXX
#define TO_CHARS(T, is_float)                                                                         \
    to_chars_result to_chars(char *first, char *last, T value) {                                      \
        return print_shortest(first, last, value, is_float, chars_format::shorter);                   \
    }                                                                                                 \
    to_chars_result to_chars(char *first, char *last, T value, chars_format format) {                 \
        return print_shortest(first, last, value, is_float, format);                                  \
    }                                                                                                 \
    to_chars_result to_chars(char *first, char *last, T value, chars_format format, int precision) {  \
        return print(first, last, value, format, precision);                                          \
    }

TO_CHARS(float, true) TO_CHARS(double, false) TO_CHARS(long double, false)
END_LIBCXX
