/* Shifts by a variable count, for machines that shift only by constants. */
#include "emulation.h"

#define SHIFT_BY_CONSTANTS(value, operator, count) \
    ROLLED for (; count >= 4; count -= 4) {        \
        KEEP_BRANCH();                             \
        value = value operator 4;                  \
    }                                              \
    if (count & 2) {                               \
        KEEP_BRANCH();                             \
        value = value operator 2;                  \
    }                                              \
    __typeof__(value) once = value operator 1;     \
    OPAQUE(once);                                  \
    return count & 1 ? once : value

/* An oversized count gives an unspecified value in LLVM, and may be executed speculatively: it must not take long. */
#define COUNT_MASK (8 * sizeof(word) - 1)

word WORD_ROUTINE(ashl)(word value, word count) {
    count &= COUNT_MASK;
    SHIFT_BY_CONSTANTS(value, <<, count);
}

word WORD_ROUTINE(lshr)(word value, word count) {
    count &= COUNT_MASK;
    SHIFT_BY_CONSTANTS(value, >>, count);
}

sword WORD_ROUTINE(ashr)(sword value, word count) {
    count &= COUNT_MASK;
    SHIFT_BY_CONSTANTS(value, >>, count);
}
