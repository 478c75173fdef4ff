/* wctype.h. In the "C" locale, a character beyond ASCII is in no class and has no other case. */
#include <ctype.h>
#include <string.h>
#include <wctype.h>

#define EACH_CLASS(F) F(alnum) F(alpha) F(blank) F(cntrl) F(digit) F(graph) F(lower) F(print) F(punct) F(space) F(upper) F(xdigit)

#define DEFINE(class) int isw##class(wint_t c) { return (unsigned)c < 128 && is##class(c); }
EACH_CLASS(DEFINE)

wint_t towlower(wint_t c) { return (unsigned)c < 128 ? tolower(c) : c; }

wint_t towupper(wint_t c) { return (unsigned)c < 128 ? toupper(c) : c; }

wctype_t wctype(const char *name) {
#define FIND(class) if (!strcmp(name, #class)) return isw##class;
    EACH_CLASS(FIND)
    return NULL;
}

int iswctype(wint_t c, wctype_t test) { return test && test(c); }

wctrans_t wctrans(const char *name) { return !strcmp(name, "tolower") ? towlower : !strcmp(name, "toupper") ? towupper : NULL; }

wint_t towctrans(wint_t c, wctrans_t map) { return map ? map(c) : c; }
