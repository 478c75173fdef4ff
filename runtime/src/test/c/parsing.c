#include "check.h"
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char *end;
    CHECK(atoi("  -17x") == -17 && strtol("0x1F!", &end, 0) == 31 && *end == '!');
    CHECK(strtol("017", NULL, 0) == 15 && strtol("zz", NULL, 36) == 1295 && strtoul("-1", NULL, 10) == ULONG_MAX);
    CHECK(strtol("0x", &end, 16) == 0 && *end == 'x' && strtol(" +", &end, 10) == 0 && *end == ' ');
    CHECK(strtol("-2147483648", NULL, 10) == INT_MIN && !errno);
    CHECK(strtoll("-99999999999999999999", &end, 10) == LLONG_MIN && errno == ERANGE && !*end);

    CHECK(strtod("0.1", NULL) == 0.1 && strtod("-12.5e-1z", &end) == -1.25 && *end == 'z');
    CHECK(strtod("1e+", &end) == 1 && *end == 'e' && strtod(".", &end) == 0 && *end == '.');
    CHECK(strtod("0x1.8p3", NULL) == 12 && strtod("-Infinity", &end) < -DBL_MAX && !*end);
    /* A tie goes to the even neighbour, and any further digit breaks it. */
    CHECK(strtof("16777217", NULL) == 16777216 && strtof("16777217.00000000000000000001", NULL) == 16777218);
    CHECK(strtof("3.4028235e38", NULL) == FLT_MAX && strtof("1.4e-45", NULL) == 0x1p-149f);
    errno = 0;
    CHECK(strtod("1e999", NULL) > DBL_MAX && errno == ERANGE && strtod("1e-999", NULL) == 0);

    int a, b, taken;
    short narrow;
    float single;
    double real;
    char word[8], rest[8], c;
    CHECK(sscanf("12 0x1f, -3", "%d%i ,%hd%n", &a, &b, &narrow, &taken) == 3);
    CHECK(a == 12 && b == 31 && narrow == -3 && taken == 11);
    CHECK(sscanf("123456", "%2d%*1d%x", &a, &b) == 2 && a == 12 && b == 0x456);
    CHECK(sscanf("2.5 1e3", "%f %lf", &single, &real) == 2 && single == 2.5f && real == 1000);
    CHECK(sscanf(" key=a b;", "%*c%[a-z]%c%[^;]", word, &c, rest) == 3);
    CHECK(!strcmp(word, "key") && c == '=' && !strcmp(rest, "a b"));
    CHECK(sscanf("100ergs", "%f%c", &single, &c) == 2 && single == 100 && c == 'r');
    CHECK(sscanf("1e2e", "%f%c", &single, &c) == 2 && single == 100 && c == 'e');
    CHECK(sscanf("x", "%d", &a) == 0 && sscanf(" ", "%d", &a) == EOF);
    DONE();
}
