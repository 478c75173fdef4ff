/* The conversions that only the full printf has. Each is followed by another, to show that it took its own argument. */
#include "check.h"
#include <errno.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static char text[200];

#define PRINTS(expected, ...) CHECK(sprintf(text, __VA_ARGS__) == sizeof expected - 1 && !strcmp(text, expected))

int main(void) {
    PRINTS("101|0b101|0B00101|0|  11|7", "%b|%#b|%#07B|%#b|%4hhb|%d", 5, 5, 5, 0, 259, 7);
    PRINTS("11111111111111111111111111111111 7", "%b %d", -1, 7);
    PRINTS("1234567 +0012 1.50 7", "%'d %+'05d %'.2f %d", 1234567, 12, 1.5, 7);
    PRINTS("-1 255 ffff -5 44 -2 7", "%w8d %w8u %w16x %w32d %wf8d %wf16d %d", -1, -1, -1, -5, 300, 65534, 7);
    CHECK(sizeof(int_fast8_t) == 1 && sizeof(int_fast16_t) == 2 && sizeof(int_fast32_t) == 4);
    PRINTS("a|  b|wide|wi  |c|S|7", "%lc|%3lc|%ls|%-4.2ls|%C|%S|%d", L'a', L'b', L"wide", L"wide", L'c', L"S", 7);
    CHECK(sprintf(text, "%ls", L"\u20ac") == -1 && errno == EILSEQ);
    PRINTS("1 2 3 4 0.5 7", "%zu %td %jd %lld %Lg %d", (size_t)1, (ptrdiff_t)2, (intmax_t)3, 4LL, 0.5L, 7);

    PRINTS("6 5 6 % 5", "%2$d %1$d %2$d %% %1$d", 5, 6);
    PRINTS("x 3 2.5 1", "%4$s %3$lld %2$g %1$d", 1, 2.5, 3LL, "x");
    PRINTS("  1.50|7     |", "%1$*3$.*2$f|%4$-*3$d|", 1.5, 2, 6, 7);
    PRINTS("%1$f 2 1", "%%1$f %2$d %1$d", 1, 2);
    PRINTS("12 11 1 2 3 4 5 6 7 8 9 10", "%12$d %11$d %1$d %2$d %3$d %4$d %5$d %6$d %7$d %8$d %9$d %10$d", 1, 2, 3, 4, 5, 6, 7, 8,
           9, 10, 11, 12);
    long long count = -1;
    PRINTS("ab7", "ab%1$lln%2$d", &count, 7);
    CHECK(count == 2);
#ifdef __INT64_TYPE__
    PRINTS("-9223372036854775808 18446744073709551615 4294967296 7", "%lld %w64u %wf64d %d", INT64_MIN, UINT64_MAX, 1LL << 32, 7);
    PRINTS("123456789abcdef0 1777777777777777777777 7", "%llx %llo %d", 0x123456789abcdef0, -1LL, 7);
    for (uint64_t value = 1, i = 0; i < 60; i++, value = value * 3 + i) {
        uint64_t back = 0;
        for (int at = 0, length = sprintf(text, "%llu", value); at < length; at++) back = back * 10 + text[at] - '0';
        CHECK(back == value);
    }
#endif

    int first = 0, second = 0;
    int8_t narrow[2] = {0, 9};
    CHECK(sscanf("1 2", "%2$d %1$d", &first, &second) == 2 && first == 2 && second == 1);
    CHECK(sscanf("101 -3", "%b %w8d", &first, narrow) == 2 && first == 5 && narrow[0] == -3 && narrow[1] == 9);
    DONE();
}
