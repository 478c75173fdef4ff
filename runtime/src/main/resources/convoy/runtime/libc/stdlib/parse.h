/* Number parsing for the strto functions and sscanf, which limits how many characters a number may take. */
#pragma once
#include <stddef.h>

typedef struct {
    const char *text;
    size_t limit;
} field;

static inline int peek(const field *in, size_t index) { return index < in->limit ? (unsigned char)in->text[index] : 0; }

/*
 * Both return the number at the start of the field, which has no leading space, and store how many characters
 * it took: 0 if there is none. `largest` is the maximum of the integer's type.
 */
unsigned long long __convoy_parse_integer(const field *in, size_t *length, int base, unsigned long long largest, int is_signed);
double __convoy_parse_real(const field *in, size_t *length, int as_float);
