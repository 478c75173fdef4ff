/* Multiplication of words. */
#include "emulation.h"

/* Shift and add, over the bits of the factor that is nearer to zero. */
word WORD_ROUTINE(mul)(word a, word b) {
    word bits = magnitude(b);
    if (magnitude(a) < bits) {
        word held = a;
        a = b;
        b = held;
        bits = magnitude(b);
    }
    word addend = (sword)b < 0 ? -a : a, product = 0;
    ROLLED do {
        _Pragma("clang loop unroll(full)") for (int step = 0; step < 4; step++) {
            word sum = product + addend;
            OPAQUE(sum);
            product = bits & 1 ? sum : product;
            addend += addend;
            bits >>= 1;
            OPAQUE(addend);
            OPAQUE(bits);
        }
    } while (bits);
    return product;
}
