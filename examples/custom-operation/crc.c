/* Prints the CRC-32 of a text, with the operation CRC_BYTE unless PORTABLE is defined. */
#include <stdio.h>

/* Volatile, or the compiler would work out the answer itself. */
static const char *volatile text = "The quick brown fox jumps over the lazy dog";

static unsigned take_byte(unsigned crc, unsigned char byte) {
#ifdef PORTABLE
    crc ^= byte;
    for (int bit = 0; bit < 8; bit++) crc = crc & 1 ? crc >> 1 ^ 0xedb88320u : crc >> 1;
#else
    _TCE_CRC_BYTE(crc, byte, crc);
#endif
    return crc;
}

int main(void) {
    unsigned crc = ~0u;
    for (const char *next = text; *next; next++) crc = take_byte(crc, *next);
    for (int digit = 0; digit < 8; digit++, crc <<= 4) putchar("0123456789abcdef"[~crc >> 28]);
    putchar('\n');
    return 0;
}
