#include "checksum.h"
#include <string.h>

unsigned checksum(const char *text, size_t limit) {
#ifdef HAVE_STRNLEN
    size_t length = strnlen(text, limit);
#else
    size_t length = strlen(text) < limit ? strlen(text) : limit;
#endif
    unsigned low = 0, high = 0;
    for (size_t i = 0; i < length; i++) {
        low = (low + (unsigned char)text[i]) % 255;
        high = (high + low) % 255;
    }
    return high << 8 | low;
}
