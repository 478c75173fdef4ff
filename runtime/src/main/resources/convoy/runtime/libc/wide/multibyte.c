/* Conversions in the "C" locale, where a character is one byte of ASCII and there is no state. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

#define INVALID ((size_t)-1)
#define INCOMPLETE ((size_t)-2)

static inline int is_ascii(unsigned c) { return c < 128; }

wint_t btowc(int c) { return is_ascii(c) ? c : WEOF; }

int wctob(wint_t c) { return is_ascii(c) ? (int)c : EOF; }

int mbsinit(const mbstate_t *state) { return 1; }

size_t mbrtowc(wchar_t *to, const char *from, size_t count, mbstate_t *state) {
    if (!from) return 0;
    if (!count) return INCOMPLETE;
    if (!is_ascii(*from)) return errno = EILSEQ, INVALID;
    if (to) *to = *from;
    return *from != 0;
}

size_t wcrtomb(char *to, wchar_t c, mbstate_t *state) {
    if (!to) return 1;
    if (!is_ascii(c)) return errno = EILSEQ, INVALID;
    *to = c;
    return 1;
}

/* Without a destination, these only count, and leave the source where it is. */
#define CONVERT_STRING(name, target, source)                                        \
    size_t name(target *to, const source **from, size_t room, mbstate_t *state) {   \
        const source *text = *from;                                                 \
        size_t length = 0;                                                          \
        for (; !to || length < room; length++) {                                    \
            source c = text[length];                                                \
            if (!is_ascii(c)) return errno = EILSEQ, INVALID;                       \
            if (to) to[length] = c, *from = c ? text + length + 1 : NULL;           \
            if (!c) break;                                                          \
        }                                                                           \
        return length;                                                              \
    }

CONVERT_STRING(mbsrtowcs, wchar_t, char)
CONVERT_STRING(wcsrtombs, char, wchar_t)

size_t mbrlen(const char *text, size_t count, mbstate_t *state) { return mbrtowc(NULL, text, count, state); }

int mbtowc(wchar_t *to, const char *from, size_t count) {
    size_t length = mbrtowc(to, from, count, NULL);
    return length == INCOMPLETE ? -1 : (int)length;
}

int mblen(const char *text, size_t count) { return mbtowc(NULL, text, count); }

int wctomb(char *to, wchar_t c) { return to ? (int)wcrtomb(to, c, NULL) : 0; }

size_t mbstowcs(wchar_t *to, const char *from, size_t room) { return mbsrtowcs(to, &(const char *){from}, room, NULL); }

size_t wcstombs(char *to, const wchar_t *from, size_t room) { return wcsrtombs(to, &(const wchar_t *){from}, room, NULL); }
