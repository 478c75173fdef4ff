/* Sharpens a line of pixels, and prints the result as shades of grey. */
#include <stdio.h>

enum { PIXELS = 512 };
static unsigned char input[PIXELS + 2], output[PIXELS];

/* Volatile, as a register of the device would be, so that the compiler cannot work out the answer. */
static volatile int strength = 90;

static void sharpen(int gain) {
    for (int i = 0; i < PIXELS; i++) {
        int edge = 2 * input[i + 1] - input[i] - input[i + 2];
        int value = input[i + 1] + (edge * gain >> 6);
        output[i] = value < 0 ? 0 : value > 255 ? 255 : value;
    }
}

int main(void) {
    for (int i = 0; i < PIXELS + 2; i++) input[i] = i & 8 ? 180 : 80;
    sharpen(strength);
    for (int i = 0; i < 48; i++) putchar(".,:-=*#@"[output[i] >> 5]);
    putchar('\n');
    return 0;
}
