#include "check.h"
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>

static char text[128];
#define PRINTS(expected, ...) CHECK(sprintf(text, __VA_ARGS__) == sizeof expected - 1 && !strcmp(text, expected))

int main(void) {
    PRINTS("0 -2147483648 4294967295 %", "%d %i %u %%", 0, INT_MIN, UINT_MAX);
    PRINTS("[   42][42   ][-0042][+42][ 42][  042]", "[%5d][%-5d][%05d][%+d][% d][%5.3d]", 42, 42, -42, 42, 42, 42);
    PRINTS("ff 0XFF 0 017 0 ", "%x %#X %#x %#o %#o %.0d", 255, 255, 0, 15, 0, 0);
    PRINTS("-1 255 -32768 7", "%hhd %hhu %hd %zu", 255, -1, 32768, (size_t)7);
    PRINTS("[x  ][  ab][cd]", "[%*c][%4.2s][%.*s]", -3, 'x', "abc", 9, "cd");
    PRINTS("0x10 deadbeef", "%p %" PRIx32, (void *)16, 0xdeadbeef);
    int count;
    CHECK(snprintf(text, 4, "%s%n", "abcdef", &count) == 6 && count == 6 && !strcmp(text, "abc"));
    CHECK(snprintf(NULL, 0, "%d", 1234) == 4);

    PRINTS("1.500000 -0.000000 1.500000e+00 1.5", "%f %f %e %g", 1.5, -0.0, 1.5, 1.5);
    PRINTS("0 2 2 0.12 0.38 10.0", "%.0f %.0f %.0f %.2f %.2f %.1f", 0.5, 1.5, 2.5, 0.125, 0.375, 9.96);
    PRINTS("100000 1e+06 0.0001 1E-05 1.00 3.", "%g %g %g %G %#.3g %#.0f", 1e5, 1e6, 1e-4, 1e-5, 1.0, 3.0);
    PRINTS("[-001.25][1.25   ][   inf][NAN]", "[%07.2f][%-7.2f][%06f][%F]", -1.25, 1.25, __builtin_inf(), __builtin_nan(""));
    PRINTS("0x1.8p+1 0x0p+0 -0X1.00P-1", "%a %a %.2A", 3.0, 0.0, -0.5);
    PRINTS("0.100000001490116119384765625", "%.27f", 0.1f);
    PRINTS("340282346638528859811704183484516925440 1.401e-45", "%.0f %.3e", FLT_MAX, 0x1p-149f);
#if __SIZEOF_LONG_LONG__ == 8
    PRINTS("1 -9223372036854775808 2 ffffffffffffffff", "%d %lld %d %" PRIx64, 1, LLONG_MIN, 2, UINT64_MAX);
    PRINTS("0.10000000000000001 1.7976931348623157e+308 4.94e-324", "%.17g %.17g %.3g", 0.1, DBL_MAX, 0x1p-1074);
#endif
    DONE();
}
