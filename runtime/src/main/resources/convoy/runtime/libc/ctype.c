/* Character classes of the "C" locale, by comparisons: a table would cost data memory. */
#include "internal.h"
#include <ctype.h>

static inline int within(int c, int first, int last) { return (unsigned)c - first <= (unsigned)(last - first); }

static inline int is_letter(int c) { return within(c | 0x20, 'a', 'z'); }

/* None calls another, so that a program which inlines one is left with no call. */
int isalnum(int c) { return is_letter(c) || is_digit(c); }
int isalpha(int c) { return is_letter(c); }
int isascii(int c) { return within(c, 0, 0x7f); }
int isblank(int c) { return c == ' ' || c == '\t'; }
int iscntrl(int c) { return within(c, 0, 0x1f) || c == 0x7f; }
int isdigit(int c) { return is_digit(c); }
int isgraph(int c) { return within(c, '!', '~'); }
int islower(int c) { return within(c, 'a', 'z'); }
int isprint(int c) { return within(c, ' ', '~'); }
int ispunct(int c) { return within(c, '!', '~') && !is_letter(c) && !is_digit(c); }
int isspace(int c) { return is_space(c); }
int isupper(int c) { return within(c, 'A', 'Z'); }
int isxdigit(int c) { return is_digit(c) || within(c | 0x20, 'a', 'f'); }
int toascii(int c) { return c & 0x7f; }
int tolower(int c) { return within(c, 'A', 'Z') ? c + ('a' - 'A') : c; }
int toupper(int c) { return within(c, 'a', 'z') ? c - ('a' - 'A') : c; }
