/* OpenASIP's light-weight printing, and the report of a failed assertion, which uses it. */
#include "internal.h"
#include <assert.h>
#include <lwpr.h>
#include <stdlib.h>

void lwpr_print_str(const char *text) {
    while (*text) _TCE_STDOUT(*text++);
}

COMPACT static void print_decimal(unsigned value) {
    unsigned tens = value / 10;
    if (tens) print_decimal(tens);
    _TCE_STDOUT('0' + value - tens * 10);
}

void lwpr_print_int(int value) {
    if (value < 0) _TCE_STDOUT('-');
    print_decimal(value < 0 ? -(unsigned)value : (unsigned)value);
}

COMPACT void lwpr_print_hex(int value) {
    if ((unsigned)value >> 4) lwpr_print_hex((unsigned)value >> 4);
    _TCE_STDOUT("0123456789abcdef"[value & 15]);
}

COMPACT void __convoy_assert_failed(const char *place, const char *condition) {
    lwpr_print_str(place);
    lwpr_print_str(": assertion failed: ");
    lwpr_print_str(condition);
    _TCE_STDOUT('\n');
    abort();
}
