/* Measuring, copying and joining strings. */
#include <string.h>

size_t strlen(const char *text) {
    const char *end = text;
    while (*end) end++;
    return end - text;
}

size_t strnlen(const char *text, size_t limit) {
    size_t length = 0;
    while (length < limit && text[length]) length++;
    return length;
}

char *stpcpy(char *to, const char *from) {
    while ((*to = *from++)) to++;
    return to;
}

char *strcpy(char *to, const char *from) {
    for (char *at = to; (*at++ = *from++);) {}
    return to;
}

char *stpncpy(char *to, const char *from, size_t size) {
    for (; size && *from; size--) *to++ = *from++;
    while (size) to[--size] = '\0';
    return to;
}

char *strncpy(char *to, const char *from, size_t size) {
    stpncpy(to, from, size);
    return to;
}

char *strcat(char *to, const char *from) {
    strcpy(to + strlen(to), from);
    return to;
}

char *strncat(char *to, const char *from, size_t limit) {
    char *at = to + strlen(to);
    while (limit-- && *from) *at++ = *from++;
    *at = '\0';
    return to;
}
