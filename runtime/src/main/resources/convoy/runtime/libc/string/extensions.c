/* Less common functions, mostly from POSIX and BSD, in terms of the basic ones. */
#include <stdlib.h>
#include <string.h>

void *mempcpy(void *to, const void *from, size_t size) { return (char *)memcpy(to, from, size) + size; }

void *memccpy(void *to, const void *from, int last, size_t size) {
    const char *found = memchr(from, last, size);
    void *end = mempcpy(to, from, found ? found + 1 - (const char *)from : size);
    return found ? end : NULL;
}

void bcopy(const void *from, void *to, size_t size) { memmove(to, from, size); }

void bzero(void *to, size_t size) { memset(to, 0, size); }

int ffs(int value) { return __builtin_ffs(value); }

char *index(const char *text, int wanted) { return strchr(text, wanted); }

char *rindex(const char *text, int wanted) { return strrchr(text, wanted); }

size_t strlcpy(char *to, const char *from, size_t size) {
    if (size) *(char *)mempcpy(to, from, strnlen(from, size - 1)) = '\0';
    return strlen(from);
}

size_t strlcat(char *to, const char *from, size_t size) {
    size_t used = strnlen(to, size);
    return used + strlcpy(to + used, from, size - used);
}

size_t strxfrm(char *to, const char *from, size_t size) { return strlcpy(to, from, size); }

char *strndup(const char *text, size_t limit) {
    size_t length = strnlen(text, limit);
    char *copy = malloc(length + 1);
    if (copy) *(char *)mempcpy(copy, text, length) = '\0';
    return copy;
}

char *strdup(const char *text) { return strndup(text, -1); }
