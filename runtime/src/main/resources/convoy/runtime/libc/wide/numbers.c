/* wcstol and its relatives, which parse a narrow copy of the number on the stack. */
#include <stdlib.h>
#include <wctype.h>

/* How many characters could belong to a number, with the white space before it. */
static size_t reach(const wchar_t *text) {
    size_t length = 0;
    while (iswspace(text[length])) length++;
    while (iswalnum(text[length]) || (text[length] && wcschr(L"+-.()_", text[length]))) length++;
    return length;
}

#define PARSE(call)                                            \
    size_t length = reach(text);                               \
    char narrow[length + 1], *stop;                            \
    for (size_t i = 0; i < length; i++) narrow[i] = text[i];   \
    narrow[length] = 0;                                        \
    __auto_type value = call;                                  \
    if (end) *end = (wchar_t *)text + (stop - narrow);         \
    return value;

#define INTEGER(type, suffix) \
    type wcsto##suffix(const wchar_t *text, wchar_t **end, int base) { PARSE(strto##suffix(narrow, &stop, base)) }
#define REAL(type, suffix) type wcsto##suffix(const wchar_t *text, wchar_t **end) { PARSE(strto##suffix(narrow, &stop)) }

INTEGER(long, l) INTEGER(long long, ll) INTEGER(unsigned long, ul) INTEGER(unsigned long long, ull)
REAL(float, f) REAL(double, d) REAL(long double, ld)
