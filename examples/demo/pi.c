/* Digits of pi from Machin's formula, pi = 16 atan(1/5) - 4 atan(1/239), in base 10,000. */
#include "demo.h"
#include <stdio.h>

enum { BASE = 10000, SHOWN = 12, PLACES = SHOWN + 3 };

/* Returns whether the quotient is nonzero. */
static int divide(int *quotient, const int *number, unsigned divisor) {
    unsigned rest = 0, any = 0;
    for (int i = 0; i < PLACES; i++) {
        rest = rest * BASE + number[i];
        quotient[i] = rest / divisor;
        rest -= quotient[i] * divisor;
        any |= quotient[i];
    }
    return any != 0;
}

static void add_arctangent(int *sum, int factor, int sign, unsigned inverse) {
    int power[PLACES] = {factor}, term[PLACES];
    divide(power, power, inverse);
    for (unsigned odd = 1; divide(term, power, odd); odd += 2, sign = -sign) {
        for (int i = 0; i < PLACES; i++) sum[i] += sign * term[i];
        divide(power, power, inverse * inverse);
    }
}

void show_pi(void) {
    int pi[PLACES] = {0};
    add_arctangent(pi, 16, 1, 5);
    add_arctangent(pi, 4, -1, 239);
    for (int i = PLACES - 1; i > 0; i--) {
        for (; pi[i] < 0; pi[i - 1]--) pi[i] += BASE;
        for (; pi[i] >= BASE; pi[i - 1]++) pi[i] -= BASE;
    }
    print_number(pi[0], 1);
    for (int i = 1; i <= SHOWN; i++) {
        putchar(i == 1 ? '.' : ' ');
        print_number(pi[i], 4);
    }
    putchar('\n');
}
