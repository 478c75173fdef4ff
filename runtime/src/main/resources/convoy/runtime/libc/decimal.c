#include "decimal.h"
#include "internal.h"

/* Ten times 2^STEP still fits 32 bits. */
enum { STEP = 28 };

COMPACT static void trim(decimal *number) {
    while (number->count > DECIMAL_DIGITS) number->inexact |= number->digits[--number->count];
    while (number->count && !number->digits[number->count - 1]) number->count--;
}

/* Writes the digits of an integer before the present ones. */
COMPACT static void prepend(decimal *number, bits integer) {
    unsigned char reversed[3 * sizeof integer];
    int added = 0;
    while (integer) {
        bits tens = integer / 10;
        reversed[added++] = integer - tens * 10;
        integer = tens;
    }
    for (int i = number->count; i--;) number->digits[i + added] = number->digits[i];
    for (int i = 0; i < added; i++) number->digits[i] = reversed[added - 1 - i];
    number->count += added;
    number->point += added;
    trim(number);
}

void __convoy_decimal_set(decimal *number, bits integer) {
    number->count = number->point = number->inexact = 0;
    prepend(number, integer);
}

COMPACT static void multiply(decimal *number, int power) {
    unsigned carry = 0;
    for (int i = number->count; i--;) {
        unsigned sum = ((unsigned)number->digits[i] << power) + carry;
        carry = sum / 10;
        number->digits[i] = sum - carry * 10;
    }
    prepend(number, carry);
}

/* Long division in place: the digit that is written never lies beyond the one just read. */
COMPACT static void divide(decimal *number, int power) {
    unsigned rest = 0, mask = (1u << power) - 1;
    int written = 0;
    for (int read = 0; (rest || read < number->count) && written < DECIMAL_DIGITS; read++) {
        rest = rest * 10 + digit_at(number, read);
        if (written || rest > mask) number->digits[written++] = rest >> power;
        else number->point--;
        rest &= mask;
    }
    number->inexact |= rest != 0;
    number->count = written;
    trim(number);
}

COMPACT void __convoy_decimal_scale(decimal *number, int power) {
    for (; power > STEP; power -= STEP) multiply(number, STEP);
    for (; power < -STEP; power += STEP) divide(number, STEP);
    if (power > 0) multiply(number, power);
    if (power < 0) divide(number, -power);
}

COMPACT void __convoy_decimal_round(decimal *number, int kept) {
    if (kept >= number->count) return;
    int next = digit_at(number, kept);
    int breaks_tie = kept + 1 < number->count || number->inexact || digit_at(number, kept - 1) & 1;
    number->count = kept > 0 ? kept : 0;
    if (next + breaks_tie > 5) {
        while (digit_at(number, number->count - 1) == 9) number->count--;
        if (number->count) number->digits[number->count - 1]++;
        else prepend(number, 1);
    }
    trim(number);
}
