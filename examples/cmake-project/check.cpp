#include "checksum.h"
#include <cstdio>

int main() {
    bool right = checksum("abcde", 80) == 0xc8f0 && checksum("abcdefgh", 6) == 0x2057;
    std::puts(right ? "the checksums are right" : "a checksum is wrong");
    return right ? 0 : 1;
}
