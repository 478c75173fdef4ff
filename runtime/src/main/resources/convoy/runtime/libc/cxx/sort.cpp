/* std::sort for the arithmetic types in their natural order: introsort. */
#include "libcxx.h"

template <class T> static inline void exchange(T &a, T &b) {
    T old = a;
    a = b;
    b = old;
}

template <class T> static inline void insertion_sort(T *first, T *last) {
    for (T *next = first; next != last; next++) {
        T value = *next, *hole = next;
        for (; hole != first && value < hole[-1]; hole--) *hole = hole[-1];
        *hole = value;
    }
}

template <class T> static inline void heapsort(T *heap, size_t size) {
    for (size_t unordered = size / 2; size > 1;) {
        if (unordered) unordered--;
        else exchange(heap[0], heap[--size]);
        for (size_t parent = unordered, child; (child = 2 * parent + 1) < size; parent = child) {
            if (child + 1 < size && heap[child] < heap[child + 1]) child++;
            if (!(heap[parent] < heap[child])) break;
            exchange(heap[parent], heap[child]);
        }
    }
}

/* Hoare's partition around a median of three. Neither part is empty. */
template <class T> static inline T *partition(T *low, T *high) {
    T *middle = low + (high - low) / 2;
    if (*middle < *low) exchange(*middle, *low);
    if (*high < *middle) exchange(*high, *middle);
    if (*middle < *low) exchange(*middle, *low);
    for (T pivot = *middle;; low++, high--) {
        while (*low < pivot) low++;
        while (pivot < *high) high--;
        if (low >= high) return high + 1;
        exchange(*low, *high);
    }
}

/* `patience` shrinks by a quarter with each level, which allows about 2.4 log2(n) of them. */
template <class T> static void introsort(T *first, T *last, size_t patience) {
    while (last - first > 16) {
        if (patience < 4) return heapsort(first, last - first);
        patience -= patience / 4;
        T *split = partition(first, last - 1);
        introsort(split, last, patience);
        last = split;
    }
    insertion_sort(first, last);
}

BEGIN_LIBCXX
template <class, class> struct __less;
template <class Order, class Iterator> void __sort(Iterator, Iterator, Order);

#define SORT(T) template <> void __sort<__less<T, T> &, T *>(T *first, T *last, __less<T, T> &) { introsort(first, last, last - first); }
SORT(char) SORT(signed char) SORT(unsigned char) SORT(wchar_t) SORT(short) SORT(unsigned short) SORT(int) SORT(unsigned)
SORT(long) SORT(unsigned long) SORT(long long) SORT(unsigned long long) SORT(float) SORT(double) SORT(long double)
END_LIBCXX
