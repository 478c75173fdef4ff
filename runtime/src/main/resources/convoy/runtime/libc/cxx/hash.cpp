/* What the unordered containers need. */
#include "libcxx.h"

static bool is_prime(size_t odd) {
    for (size_t divisor = 3; odd / divisor >= divisor; divisor += 2)
        if (odd % divisor == 0) return false;
    return true;
}

BEGIN_LIBCXX
/* The least prime that is not below the number, but 0 for 0. Memory runs out long before the primes do. */
size_t __next_prime(size_t least) {
    if (least <= 2) return least ? 2 : 0;
    size_t odd = least | 1;
    while (!is_prime(odd)) odd += 2;
    return odd;
}

/* Jenkins's one-at-a-time hash, which needs neither a multiplier nor aligned words. */
size_t __hash_memory(const void *memory, size_t size) noexcept {
    unsigned hash = 0;
    for (auto *byte = static_cast<const unsigned char *>(memory); size--; byte++) {
        hash += *byte;
        hash += hash << 10;
        hash ^= hash >> 6;
    }
    hash += hash << 3;
    hash ^= hash >> 11;
    return hash + (hash << 15);
}
END_LIBCXX
