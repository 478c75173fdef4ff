#pragma once
#include <stddef.h>

#ifdef __cplusplus
extern "C"
#endif
/* Fletcher's 16-bit checksum of a string, or of its first `limit` characters. */
unsigned checksum(const char *text, size_t limit);
