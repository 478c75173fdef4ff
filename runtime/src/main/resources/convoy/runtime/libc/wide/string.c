/* The wide counterparts of string.h. */
#include <string.h>
#include <wchar.h>

wchar_t *wmemcpy(wchar_t *to, const wchar_t *from, size_t count) { return memcpy(to, from, count * sizeof *to); }

wchar_t *wmemmove(wchar_t *to, const wchar_t *from, size_t count) { return memmove(to, from, count * sizeof *to); }

wchar_t *wmemset(wchar_t *to, wchar_t c, size_t count) {
    while (count) to[--count] = c;
    return to;
}

int wmemcmp(const wchar_t *a, const wchar_t *b, size_t count) {
    for (; count; count--, a++, b++)
        if (*a != *b) return *a < *b ? -1 : 1;
    return 0;
}

wchar_t *wmemchr(const wchar_t *text, wchar_t c, size_t count) {
    for (; count; count--, text++)
        if (*text == c) return (wchar_t *)text;
    return NULL;
}

size_t wcsnlen(const wchar_t *text, size_t limit) {
    size_t length = 0;
    while (length < limit && text[length]) length++;
    return length;
}

size_t wcslen(const wchar_t *text) { return wcsnlen(text, -1); }

wchar_t *wcscpy(wchar_t *to, const wchar_t *from) { return wmemcpy(to, from, wcslen(from) + 1); }

wchar_t *wcsncpy(wchar_t *to, const wchar_t *from, size_t count) {
    size_t length = wcsnlen(from, count);
    wmemset(to + length, 0, count - length);
    return wmemcpy(to, from, length);
}

wchar_t *wcsncat(wchar_t *to, const wchar_t *from, size_t limit) {
    size_t length = wcsnlen(from, limit);
    wmemcpy(to + wcslen(to), from, length)[length] = 0;
    return to;
}

wchar_t *wcscat(wchar_t *to, const wchar_t *from) { return wcsncat(to, from, -1); }

int wcsncmp(const wchar_t *a, const wchar_t *b, size_t limit) {
    size_t length = wcsnlen(a, limit);
    return wmemcmp(a, b, length + (length < limit));
}

int wcscmp(const wchar_t *a, const wchar_t *b) { return wcsncmp(a, b, -1); }

int wcscoll(const wchar_t *a, const wchar_t *b) { return wcscmp(a, b); }

size_t wcsxfrm(wchar_t *to, const wchar_t *from, size_t room) {
    size_t length = wcslen(from);
    if (length < room) wcscpy(to, from);
    return length;
}

wchar_t *wcschr(const wchar_t *text, wchar_t c) {
    for (; *text != c; text++)
        if (!*text) return NULL;
    return (wchar_t *)text;
}

wchar_t *wcsrchr(const wchar_t *text, wchar_t c) {
    for (size_t at = wcslen(text) + 1; at--;)
        if (text[at] == c) return (wchar_t *)text + at;
    return NULL;
}

wchar_t *wcsstr(const wchar_t *text, const wchar_t *part) {
    for (size_t length = wcslen(part); wmemcmp(text, part, length); text++)
        if (!*text) return NULL;
    return (wchar_t *)text;
}

size_t wcsspn(const wchar_t *text, const wchar_t *set) {
    size_t length = 0;
    while (text[length] && wcschr(set, text[length])) length++;
    return length;
}

size_t wcscspn(const wchar_t *text, const wchar_t *set) {
    size_t length = 0;
    while (!wcschr(set, text[length])) length++;
    return length;
}

wchar_t *wcspbrk(const wchar_t *text, const wchar_t *set) {
    text += wcscspn(text, set);
    return *text ? (wchar_t *)text : NULL;
}

wchar_t *wcstok(wchar_t *text, const wchar_t *separators, wchar_t **rest) {
    if (!text) text = *rest;
    text += wcsspn(text, separators);
    *rest = text + wcscspn(text, separators);
    if (**rest) *(*rest)++ = 0;
    return *text ? text : NULL;
}
