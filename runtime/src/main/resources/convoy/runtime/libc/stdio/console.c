/* Output that needs no stream. */
#include "../internal.h"
#include <stdio.h>

int putchar(int c) {
    _TCE_STDOUT(c);
    return (unsigned char)c;
}

int puts(const char *text) {
    while (*text) _TCE_STDOUT(*text++);
    _TCE_STDOUT('\n');
    return 1;
}
