/* A short run that uses every kind of unit: calls, a jump table, memory of all widths, division and floats. */
#include <stdio.h>

static volatile unsigned seed = 0x2545f491u;
static volatile signed char bytes[8];
static volatile short halves[8];
static volatile float scale = 1.5f;

static unsigned step(unsigned kind, unsigned a, unsigned b) {
    switch (kind) {
    case 0: return a * b + 7;
    case 1: return a / (b >> 20 | 1) + a % 13;
    case 2: return (int)a / -(int)(b >> 24 | 3);
    case 3: return a << (b & 31) ^ (int)a >> (b >> 27) ^ a >> (b & 7);
    case 4: return (int)a < (int)b ? a - b : a > b ? a | b : a & ~b;
    case 5: bytes[a & 7] = b; return a + bytes[a & 7] + (unsigned char)bytes[b & 7];
    case 6: halves[a & 7] = b; return a + halves[a & 7] + (unsigned short)halves[b & 7];
    default: return (int)((float)(short)a * scale - (float)(b & 255) / scale) + (scale < (float)(a & 3));
    }
}

static unsigned (*volatile indirect)(unsigned, unsigned, unsigned) = step;

int main(void) {
    unsigned a = seed, hash = 0;
    for (unsigned i = 0; i < 16; i++) {
        a ^= a << 13, a ^= a >> 17, a ^= a << 5;
        hash = (hash << 5) + hash + indirect(i & 7, a, hash ^ seed);
    }
    for (int shift = 28; shift >= 0; shift -= 4) putchar("0123456789abcdef"[hash >> shift & 15]);
    putchar('\n');
}
