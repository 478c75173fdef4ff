/* Multiplication of words, by shifts and additions. It keeps to three registers. */
#include "emulation.h"

/* Negates both factors if that makes `bits` positive. */
#define MAKE_POSITIVE(addend, bits) \
    if ((sword)bits < 0) {          \
        addend = -addend;           \
        bits = -bits;               \
    }                               \
    OPAQUE(addend);                 \
    OPAQUE(bits)

word WORD_ROUTINE(mul)(word addend, word bits) {
    MAKE_POSITIVE(addend, bits);
    /* The loop runs over `bits`. If that takes long and the other factor is nearer to zero, they change places. */
    if (bits > 0xff) {
        KEEP_BRANCH();
        if (addend + bits < bits + bits) {
            KEEP_BRANCH();
            word held = addend;
            addend = bits;
            bits = held;
            MAKE_POSITIVE(addend, bits);
        }
    }
    word product = 0;
    ROLLED do {
        UNROLLED for (int step = 0; step < 4; step++) {
            product = add_if_odd(product, addend, bits);
            addend += addend;
            bits >>= 1;
            OPAQUE(addend);
            OPAQUE(bits);
        }
    } while (bits);
    return product;
}
