#include "check.h"
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <locale.h>
#include <string.h>

static int count_class(int (*belongs)(int)) {
    int count = 0;
    for (int c = EOF; c < 256; c++) count += belongs(c) != 0;
    return count;
}

int main(void) {
    CHECK(!strcmp(setlocale(LC_ALL, ""), "C") && !setlocale(LC_ALL, "fi_FI") && *localeconv()->decimal_point == '.');
    char text[32];
    CHECK(strlen("") == 0 && strlen("move") == 4 && strnlen("move", 2) == 2);
    CHECK(strcmp("a", "b") < 0 && strcmp("ab", "a") > 0 && strcmp("\x80", "a") > 0 && !strcmp("bus", "bus"));
    CHECK(!strncmp("port", "pork", 3) && strncmp("port", "pork", 4) > 0 && !strncmp("a", "a", 9));
    CHECK(!strcasecmp("Guard", "gUARD") && strncasecmp("aB", "Ac", 2) < 0);
    CHECK(!strcmp(strncat(strcat(strcpy(text, "a"), "bc"), "defg", 2), "abcde"));
    CHECK(stpcpy(text, "123456") == text + 6);
    CHECK(strncpy(text, "ab", 4) == text && !memcmp(text, "ab\0\0" "56", 7));
    CHECK(memccpy(text, "x:y", ':', 3) == text + 2 && !memccpy(text, "xy", ':', 2));

    const char *sample = "socket, socks";
    CHECK(strchr(sample, 'c') == sample + 2 && strchr(sample, 0) == sample + 13 && !strchr(sample, 'z'));
    CHECK(strrchr(sample, 'c') == sample + 10 && memchr(sample, ',', 7) == sample + 6 && !memchr(sample, ',', 6));
    CHECK(strstr(sample, "socks") == sample + 8 && strstr(sample, "") == sample && !strstr(sample, "sockss"));
    CHECK(strspn(sample, "cos") == 3 && strcspn(sample, " ,") == 6 && strpbrk(sample, "te") == sample + 4);

    strcpy(text, ",,one, two,");
    CHECK(!strcmp(strtok(text, ", "), "one") && !strcmp(strtok(NULL, ", "), "two") && !strtok(NULL, ", "));
    char *copy = strndup(sample, 4);
    CHECK(!strcmp(copy, "sock") && !strcmp(strerror(ENOMEM), "Cannot allocate memory"));

    CHECK(count_class(isalpha) == 52 && count_class(isalnum) == 62 && count_class(isdigit) == 10);
    CHECK(count_class(isspace) == 6 && count_class(ispunct) == 32 && count_class(iscntrl) == 33);
    CHECK(count_class(isprint) == 95 && count_class(isgraph) == 94 && count_class(isxdigit) == 22);
    CHECK(toupper('q') == 'Q' && toupper('{') == '{' && tolower('Z') == 'z' && tolower(EOF) == EOF);
    DONE();
}
