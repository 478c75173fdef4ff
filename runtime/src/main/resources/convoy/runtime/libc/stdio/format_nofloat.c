#include "format.h"

/* Reached only by a float conversion that was given no float. */
void __convoy_format_float__nofloat(conversion *spec, va_list *arguments) { __convoy_format_repeat(spec->out, '?', 1); }
