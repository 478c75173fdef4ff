/* Shared by the library's sources. */
#pragma once

/* For code where size matters more than speed. */
#define COMPACT __attribute__((minsize, noinline))

#ifndef _TCE_STDOUT
#define _TCE_STDOUT(c) __asm__ volatile("STDOUT" ::"ir"((int)(c)))
#endif

/* Prints to standard error, at less cost than fputs in a program that uses no stream. */
void __convoy_print_error(const char *text);

static inline int is_digit(int c) { return (unsigned)(c - '0') < 10; }

static inline int is_space(int c) { return c == ' ' || (unsigned)(c - '\t') < 5; }

/* The value of a digit in any base up to 36, or 36 for another character. */
static inline unsigned digit_value(int c) {
    if (is_digit(c)) return c - '0';
    unsigned letter = (c | 0x20) - 'a';
    return letter < 26 ? letter + 10 : 36;
}
