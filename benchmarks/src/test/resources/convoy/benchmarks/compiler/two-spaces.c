// Objects of each size in a second address space, initialised and changed at run time.
#include <stdio.h>

#define SECOND volatile __attribute__((address_space(1)))

SECOND int words[3] = {1000, -2000, 3000};
SECOND short halves[3] = {-300, 400, 500};
SECOND unsigned char bytes[600] = {1, 2, 3};

int main(void) {
    for (int i = 0; i < 3; i++) {
        bytes[i + 512] = (unsigned char)(bytes[i] + 200);
        halves[i] += bytes[i + 512];
        words[i] += halves[i] + bytes[i];
    }
    printf("%d %d %d\n", words[0], words[1], words[2]);
    return 0;
}
