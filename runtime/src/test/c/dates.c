/* The calendar, whose values are glibc's under TZ=UTC, and the clock. */
#include "check.h"
#include <string.h>
#include <sys/time.h>
#include <time.h>

static int shows(time_t when, const char *format, const char *expected) {
    char text[100];
    struct tm date = *gmtime(&when);
    return strftime(text, sizeof text, format, &date) == strlen(expected) && !strcmp(text, expected) && mktime(&date) == when;
}

int main(void) {
    CHECK(shows(0, "%c|%x|%r|%j|%%", "Thu Jan  1 00:00:00 1970|01/01/70|12:00:00 AM|001|%"));
    CHECK(shows(951827696, "%A %B %F %T %C %u %w %U %W %z", "Tuesday February 2000-02-29 12:34:56 20 2 2 09 09 +0000"));
    CHECK(shows(1609459200, "%G %g %V %Ey", "2020 20 53 21") && shows(1577664000, "%G %V %Y", "2020 01 2019"));
    CHECK(shows(-2147483647 - 1, "%F %T", "1901-12-13 20:45:52") && shows(2147483647, "%F %T", "2038-01-19 03:14:07"));
    struct tm odd = {.tm_year = 101, .tm_mon = -10, .tm_mday = 0, .tm_hour = 25, .tm_sec = -1};
    CHECK(mktime(&odd) == 951872399 && !strcmp(asctime(&odd), "Wed Mar  1 00:59:59 2000\n"));
    CHECK(!strftime((char[4]){0}, 4, "%Y", &odd));
#ifdef __TCE__
    struct timeval now;
    clock_t before = clock();
    CHECK(!gettimeofday(&now, NULL));
    long cycles = now.tv_sec * CLOCKS_PER_SEC + now.tv_usec;
    CHECK(before > 0 && cycles > before && cycles < clock() && time(NULL) == now.tv_sec);
#endif
    DONE();
}
