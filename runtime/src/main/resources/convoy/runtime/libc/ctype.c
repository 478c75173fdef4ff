/* Character classes of the "C" locale, by comparisons: a table would cost data memory. */
#include "internal.h"
#include <ctype.h>

static inline int within(int c, int first, int last) { return (unsigned)c - first <= (unsigned)(last - first); }

int isalnum(int c) { return isalpha(c) || is_digit(c); }
int isalpha(int c) { return within(c | 0x20, 'a', 'z'); }
int isascii(int c) { return within(c, 0, 0x7f); }
int isblank(int c) { return c == ' ' || c == '\t'; }
int iscntrl(int c) { return within(c, 0, 0x1f) || c == 0x7f; }
int isdigit(int c) { return is_digit(c); }
int isgraph(int c) { return within(c, '!', '~'); }
int islower(int c) { return within(c, 'a', 'z'); }
int isprint(int c) { return within(c, ' ', '~'); }
int ispunct(int c) { return isgraph(c) && !isalnum(c); }
int isspace(int c) { return is_space(c); }
int isupper(int c) { return within(c, 'A', 'Z'); }
int isxdigit(int c) { return is_digit(c) || within(c | 0x20, 'a', 'f'); }
int toascii(int c) { return c & 0x7f; }
int tolower(int c) { return isupper(c) ? c + ('a' - 'A') : c; }
int toupper(int c) { return islower(c) ? c - ('a' - 'A') : c; }
