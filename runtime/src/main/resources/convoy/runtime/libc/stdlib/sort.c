/* qsort is a heapsort: small, never quadratic, and without recursion. It counts in bytes, to avoid multiplying. */
#include <stdlib.h>

typedef int (*comparison)(const void *, const void *);
typedef unsigned __attribute__((may_alias)) word;

static __attribute__((noinline)) void swap(char *a, char *b, size_t size) {
    char *end = a + size;
    if (((size_t)a | (size_t)b | size) % sizeof(word) == 0) {
        for (; a != end; a += sizeof(word), b += sizeof(word)) {
            word held = *(word *)a;
            *(word *)a = *(word *)b;
            *(word *)b = held;
        }
    }
    for (; a != end; a++, b++) {
        char held = *a;
        *a = *b;
        *b = held;
    }
}

static __attribute__((noinline)) void sift_down(char *heap, size_t parent, size_t end, size_t size, comparison compare) {
    for (size_t child; (child = 2 * parent + size) < end; parent = child) {
        if (child + size < end && compare(heap + child, heap + child + size) < 0) child += size;
        if (compare(heap + parent, heap + child) >= 0) return;
        swap(heap + parent, heap + child, size);
    }
}

void qsort(void *elements, size_t count, size_t size, comparison compare) {
    char *heap = elements;
    size_t end = count * size;
    for (size_t parent = count / 2 * size; parent;) sift_down(heap, parent -= size, end, size, compare);
    while (end > size) {
        end -= size;
        swap(heap, heap + end, size);
        sift_down(heap, 0, end, size, compare);
    }
}

void *bsearch(const void *key, const void *elements, size_t count, size_t size, comparison compare) {
    while (count) {
        const char *middle = (const char *)elements + count / 2 * size;
        int order = compare(key, middle);
        if (!order) return (void *)middle;
        if (order > 0) {
            elements = middle + size;
            count--;
        }
        count /= 2;
    }
    return NULL;
}
