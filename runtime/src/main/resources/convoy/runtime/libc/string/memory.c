/*
 * The functions that the backend also calls. Each has a short form and a fast one. A jump takes as long as several
 * accesses, so the fast forms work in blocks, and would rather write some bytes twice than loop over a ragged end.
 */
#include "words.h"
#include <string.h>

/* In words or bytes: enough accesses to hide a loop's test and jump. */
enum { BLOCK = 8, HALF = BLOCK / 2 };

/* Reads all before it writes, which suits overlapping blocks, and lets one address at a time wait at the adder. */
#define COPY(type, to, from, count)                                                   \
    do {                                                                              \
        type held[count];                                                             \
        UNROLLED for (int i = 0; i < count; i++) held[i] = ((const type *)(from))[i]; \
        UNROLLED for (int i = 0; i < count; i++) ((type *)(to))[i] = held[i];         \
    } while (0)
#define COPY_BLOCK(type, to, from)                                          \
    do {                                                                    \
        COPY(type, to, from, HALF);                                         \
        COPY(type, (type *)(to) + HALF, (const type *)(from) + HALF, HALF); \
    } while (0)
#define FILL(type, to, value, count) UNROLLED for (int i = 0; i < count; i++) ((type *)(to))[i] = value

INLINE void copy_upward(char *to, const char *from, size_t size) {
    char *end = to + size;
    if (aligned(to, from)) {
        char *words_end = to + (size & -WORD);
        ROLLED for (; to != words_end; to += WORD, from += WORD) *(word *)to = *(const word *)from;
    }
    ROLLED while (to != end) *to++ = *from++;
}

INLINE void copy_words(char *restrict to, const char *restrict from, size_t size) {
    char *end = to + size, *blocks_end = to + (size & -(BLOCK * WORD));
    if (to != blocks_end) {
        ROLLED do {
            COPY_BLOCK(word, to, from);
            to += BLOCK * WORD, from += BLOCK * WORD;
        } while (BRIEFLY(to != blocks_end));
    }
    ROLLED for (; BRIEFLY(to != end); to += WORD, from += WORD) *(word *)to = *(const word *)from;
}

INLINE void copy_fast(char *restrict to, const char *restrict from, size_t size) {
    if (WITH_CHANCE(0.4, ((word)to | (word)from | size) & (WORD - 1))) {
        char *end = to + size;
        if (size < BLOCK) {
            ROLLED while (BRIEFLY(to != end)) *to++ = *from++;
            return;
        }
        COPY_BLOCK(char, end - BLOCK, from + size - BLOCK);
        if (((word)to ^ (word)from) & (WORD - 1)) {
            ROLLED for (end -= BLOCK; BRIEFLY(to < end); to += BLOCK, from += BLOCK) COPY_BLOCK(char, to, from);
            return;
        }
        COPY(char, to, from, WORD - 1);
        size_t head = -(word)to & (WORD - 1);
        to += head, from += head;
        size = (size - head) & -WORD;
    }
    copy_words(to, from, size);
}

void *memcpy(void *to, const void *from, size_t size) {
    if (__convoy_wants_speed()) copy_fast(to, from, size);
    else copy_upward(to, from, size);
    return to;
}

INLINE void move_upward_fast(char *to, const char *from, size_t size) {
    char *end = to + size;
    if (aligned(to, from)) {
        char *stop = to + (size & -(HALF * WORD));
        ROLLED for (; BRIEFLY(to != stop); to += HALF * WORD, from += HALF * WORD) COPY(word, to, from, HALF);
    }
    char *stop = to + ((end - to) & -HALF);
    ROLLED for (; BRIEFLY(to != stop); to += HALF, from += HALF) COPY(char, to, from, HALF);
    ROLLED while (BRIEFLY(to != end)) *to++ = *from++;
}

INLINE void move_downward_fast(char *start, const char *from, size_t size) {
    char *to = start + size;
    from += size;
    if (aligned(to, from)) {
        char *stop = to - (size & -(HALF * WORD));
        ROLLED while (BRIEFLY(to != stop)) {
            to -= HALF * WORD, from -= HALF * WORD;
            COPY(word, to, from, HALF);
        }
    }
    char *stop = to - ((to - start) & -HALF);
    ROLLED while (BRIEFLY(to != stop)) {
        to -= HALF, from -= HALF;
        COPY(char, to, from, HALF);
    }
    ROLLED while (BRIEFLY(to != start)) *--to = *--from;
}

/* It does not call memcpy, since a program's own memcpy may call this. */
void *memmove(void *to, const void *from, size_t size) {
    if ((word)to - (word)from >= size) {
        if (__convoy_wants_speed()) move_upward_fast(to, from, size);
        else copy_upward(to, from, size);
        return to;
    }
    if (__convoy_wants_speed()) {
        move_downward_fast(to, from, size);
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

INLINE word in_every_byte(unsigned char value) {
    word pattern = value;
    if (pattern) {
        for (int width = 8; width < 8 * WORD; width *= 2) {
            pattern |= pattern << width;
            /* LLVM would make a multiplication of this, which may need emulation. */
            OPAQUE(pattern);
        }
    }
    return pattern;
}

INLINE void fill_fast(char *at, int value, size_t size) {
    char *end = at + size;
    if (WITH_CHANCE(0.2, size < 2 * WORD)) {
        ROLLED while (BRIEFLY(at != end)) *at++ = value;
        return;
    }
    word pattern = in_every_byte(value);
    FILL(char, at, value, WORD - 1);
    FILL(char, end - (WORD - 1), value, WORD - 1);
    at = (char *)(((word)at + WORD - 1) & -WORD);
    end = (char *)((word)end & -WORD);
    if (WITH_CHANCE(0.3, size < (BLOCK + 1) * WORD)) {
        ROLLED do *(word *)at = pattern;
        while (BRIEFLY((at += WORD) != end));
        return;
    }
    end -= BLOCK * WORD;
    FILL(word, end, pattern, BLOCK);
    ROLLED do FILL(word, at, pattern, BLOCK);
    while (BRIEFLY((at += BLOCK * WORD) < end));
}

void *memset(void *to, int value, size_t size) {
    if (__convoy_wants_speed()) {
        fill_fast(to, value, size);
        return to;
    }
    char *at = to, *end = at + size;
    if (size >= 2 * WORD) {
        ROLLED while (!aligned(at, 0)) *at++ = value;
        word pattern = in_every_byte(value);
        char *words_end = end - ((word)end & (WORD - 1));
        ROLLED for (; at != words_end; at += WORD) *(word *)at = pattern;
    }
    ROLLED while (at != end) *at++ = value;
    return to;
}

INLINE int half_differs(const word *a, const word *b) {
    word difference = 0;
    UNROLLED for (int i = 0; i < HALF; i++) {
        difference |= a[i] ^ b[i];
        /* LLVM would test each word on its own. */
        OPAQUE(difference);
    }
    return difference != 0;
}

int memcmp(const void *left, const void *right, size_t size) {
    const unsigned char *a = left, *b = right;
    if (aligned(a, b)) {
        if (__convoy_wants_speed() && size >= HALF * WORD) {
            const unsigned char *stop = a + (size & -(HALF * WORD));
            ROLLED while (!half_differs((const word *)a, (const word *)b)) {
                a += HALF * WORD, b += HALF * WORD;
                if (a == stop) break;
            }
            size -= a - (const unsigned char *)left;
        }
        ROLLED for (; size >= WORD && *(const word *)a == *(const word *)b; size -= WORD) a += WORD, b += WORD;
    }
    ROLLED for (; size; size--, a++, b++)
        if (*a != *b) return *a - *b;
    return 0;
}

int bcmp(const void *left, const void *right, size_t size) { return memcmp(left, right, size); }
