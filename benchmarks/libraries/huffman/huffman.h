/* A block compressor: runs become symbols, and the symbols get a canonical Huffman code. */
#ifndef HUFFMAN_H
#define HUFFMAN_H
#include <stddef.h>
#include <stdint.h>

enum { HUFF_NO_ROOM = -1, HUFF_CORRUPT = -2, HUFF_NO_MEMORY = -3, HUFF_TOO_LONG = -4 };
enum { HUFF_MAX_BLOCK = 65535 };

/* Each returns the length of its output, or a negative error. */
long huff_compress(const uint8_t *in, size_t length, uint8_t *out, size_t capacity);
long huff_expand(const uint8_t *in, size_t length, uint8_t *out, size_t capacity);

#endif
