/* The formatter for any format. */
#define FULL 1
#define FORMATTER __convoy_format
#include "formatter.h"

/* Whether the conversion of the argument at a position takes 64 bits. A count given by a star does not. */
static inline int is_wide_argument(const char *format, int position) {
    while (*format) {
        if (*format++ != '%') continue;
        int matches = read_position(&format) == position;
        while (flag_of(*format) || is_digit(*format) || *format == '*' || *format == '$' || *format == '.') format++;
        int size = read_length(&format, sizeof(int));
        if (matches) return is_float_conversion(*format) ? sizeof(double) > sizeof(int) : size > (int)sizeof(int) && *format != 'n';
        format += *format == '%';
    }
    return 0;
}

COMPACT void __convoy_format_skip(const char *format, va_list *arguments, int position) {
    for (int earlier = 1; earlier < position; earlier++) {
        if (is_wide_argument(format, earlier)) (void)va_arg(*arguments, long long);
        else (void)va_arg(*arguments, int);
    }
}
