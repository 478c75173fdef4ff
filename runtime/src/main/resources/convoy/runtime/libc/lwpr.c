/* OpenASIP's light-weight printing. */
#include "internal.h"
#include <lwpr.h>

void lwpr_print_str(const char *text) {
    while (*text) _TCE_STDOUT(*text++);
}

COMPACT void lwpr_print_int(int value) {
    char text[sizeof "-2147483648"], *first = text + sizeof text;
    *--first = '\0';
    unsigned rest = value < 0 ? -(unsigned)value : (unsigned)value;
    do {
        unsigned tens = rest / 10;
        *--first = '0' + rest - tens * 10;
        rest = tens;
    } while (rest);
    if (value < 0) *--first = '-';
    lwpr_print_str(first);
}

COMPACT void lwpr_print_hex(int value) {
    char text[sizeof "ffffffff"], *first = text + sizeof text;
    *--first = '\0';
    unsigned rest = value;
    do *--first = "0123456789abcdef"[rest & 15];
    while (rest >>= 4);
    lwpr_print_str(first);
}
