/* Searching and splitting. */
#include <string.h>

void *memchr(const void *memory, int wanted, size_t size) {
    for (const char *at = memory; size; size--, at++)
        if (*at == (char)wanted) return (void *)at;
    return NULL;
}

void *memrchr(const void *memory, int wanted, size_t size) {
    while (size--)
        if (((const char *)memory)[size] == (char)wanted) return (char *)memory + size;
    return NULL;
}

__attribute__((noinline)) char *strchr(const char *text, int wanted) {
    for (; *text != (char)wanted; text++)
        if (!*text) return NULL;
    return (char *)text;
}

char *strrchr(const char *text, int wanted) {
    const char *last = NULL;
    do {
        if (*text == (char)wanted) last = text;
    } while (*text++);
    return (char *)last;
}

char *strstr(const char *text, const char *wanted) {
    for (;; text++) {
        size_t matched = 0;
        while (wanted[matched] && text[matched] == wanted[matched]) matched++;
        if (!wanted[matched]) return (char *)text;
        if (!text[matched]) return NULL;
    }
}

__attribute__((noinline)) size_t strspn(const char *text, const char *accepted) {
    size_t length = 0;
    while (text[length] && strchr(accepted, text[length])) length++;
    return length;
}

__attribute__((noinline)) size_t strcspn(const char *text, const char *rejected) {
    size_t length = 0;
    while (!strchr(rejected, text[length])) length++;
    return length;
}

char *strpbrk(const char *text, const char *wanted) {
    text += strcspn(text, wanted);
    return *text ? (char *)text : NULL;
}

char *strsep(char **rest, const char *separators) {
    char *token = *rest;
    if (token && (*rest = strpbrk(token, separators))) *(*rest)++ = '\0';
    return token;
}

char *strtok_r(char *text, const char *separators, char **rest) {
    if (!text && !(text = *rest)) return NULL;
    *rest = text + strspn(text, separators);
    return **rest ? strsep(rest, separators) : NULL;
}

char *strtok(char *text, const char *separators) {
    static char *rest;
    return strtok_r(text, separators, &rest);
}
