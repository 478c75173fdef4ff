/* Pads and writes the text of one conversion. */
#include "../internal.h"
#include "format.h"

COMPACT void __convoy_format_repeat(sink *out, int c, int count) {
    while (count-- > 0) put(out, c);
}

COMPACT void __convoy_format_begin(conversion *spec, const char *prefix, int length) {
    for (const char *at = prefix; *at; at++) length++;
    int padding = spec->flags & LEFT ? 0 : spec->width - length;
    if (!(spec->flags & ZEROS)) __convoy_format_repeat(spec->out, ' ', padding);
    while (*prefix) __convoy_format_repeat(spec->out, *prefix++, 1);
    if (spec->flags & ZEROS) __convoy_format_repeat(spec->out, '0', padding);
}

COMPACT void __convoy_format_field(conversion *spec, const char *prefix, int zeros, const char *text, int length) {
    __convoy_format_begin(spec, prefix, zeros + length);
    __convoy_format_repeat(spec->out, '0', zeros);
    while (length--) __convoy_format_repeat(spec->out, *text++, 1);
}
