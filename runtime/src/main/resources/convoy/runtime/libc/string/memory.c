/* The functions that the backend also calls. A misaligned access is fatal on a TTA, so words move only when aligned. */
#include <string.h>

typedef __UINTPTR_TYPE__ __attribute__((may_alias)) word;
enum { WORD = sizeof(word) };

#define ROLLED _Pragma("clang loop unroll(disable)")

static inline int aligned(const void *a, const void *b) { return !(((word)a | (word)b) & (WORD - 1)); }

static inline __attribute__((always_inline)) void copy_upward(char *to, const char *from, size_t size) {
    char *end = to + size;
    if (aligned(to, from)) {
        char *words_end = to + (size & -WORD);
        ROLLED for (; to != words_end; to += WORD, from += WORD) *(word *)to = *(const word *)from;
    }
    ROLLED while (to != end) *to++ = *from++;
}

void *memcpy(void *to, const void *from, size_t size) {
    copy_upward(to, from, size);
    return to;
}

void *memmove(void *to, const void *from, size_t size) {
    if ((word)to - (word)from >= size) {
        copy_upward(to, from, size);
        return to;
    }
    char *target = (char *)to + size;
    const char *source = (const char *)from + size;
    if (aligned(target, source)) {
        ROLLED for (; size >= WORD; size -= WORD) *(word *)(target -= WORD) = *(const word *)(source -= WORD);
    }
    ROLLED while (target != to) *--target = *--source;
    return to;
}

void *memset(void *to, int value, size_t size) {
    char *at = to, *end = at + size;
    if (size >= 2 * WORD) {
        ROLLED while (!aligned(at, 0)) *at++ = value;
        word pattern = (unsigned char)value;
        if (pattern) {
            for (int width = 8; width < 8 * WORD; width *= 2) {
                pattern |= pattern << width;
                /* LLVM would make a multiplication of this, which may need emulation. */
                __asm__("" : "+r"(pattern));
            }
        }
        char *words_end = end - ((word)end & (WORD - 1));
        ROLLED for (; at != words_end; at += WORD) *(word *)at = pattern;
    }
    ROLLED while (at != end) *at++ = value;
    return to;
}

int memcmp(const void *left, const void *right, size_t size) {
    const unsigned char *a = left, *b = right;
    if (aligned(a, b)) {
        ROLLED for (; size >= WORD && *(const word *)a == *(const word *)b; size -= WORD) a += WORD, b += WORD;
    }
    ROLLED for (; size; size--, a++, b++)
        if (*a != *b) return *a - *b;
    return 0;
}

int bcmp(const void *left, const void *right, size_t size) { return memcmp(left, right, size); }
