/* Measuring, copying and joining strings. */
#include "words.h"
#include <string.h>

/* Only a zero byte borrows, and so gets a top bit that it did not have. */
INLINE int has_zero_byte(word bytes) {
    word ones = (word)-1 / 0xff;
    return ((bytes - ones) & ~bytes & ones << 7) != 0;
}

size_t strlen(const char *text) {
    const char *end = text;
    if (__convoy_wants_speed()) {
        ROLLED for (; !aligned(end, 0); end++)
            if (!*end) return end - text;
        /* The last word may reach beyond the object, which is harmless as long as LLVM cannot tell. */
        OPAQUE(end);
        ROLLED while (!has_zero_byte(*(const word *)end)) end += WORD;
    }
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
