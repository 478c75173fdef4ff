/* Between seconds and dates. The only time zone is UTC. */
#include "../internal.h"
#include "calendar.h"
#include <errno.h>
#include <limits.h>
#include <time.h>

enum { DAY = 24 * 60 * 60, DAYS_IN_400_YEARS = 146097, THURSDAY = 4 };

/* Rounds down, and leaves the remainder. */
COMPACT static long carry(long *value, long unit) {
    long quotient = *value / unit;
    *value -= quotient * unit;
    return *value < 0 ? *value += unit, quotient - 1 : quotient;
}

COMPACT static int days_before(int month, long year) {
    static const short DAYS[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
    return DAYS[month] + (month > 1 && is_leap(year));
}

COMPACT struct tm *gmtime_r(const time_t *when, struct tm *date) {
    long second = *when, day = carry(&second, DAY), weekday = day + THURSDAY;
    carry(&weekday, 7);
    long year = 1970 + 400 * carry(&day, DAYS_IN_400_YEARS);
    while (day >= days_in(year)) day -= days_in(year++);
    if (year - 1900 != (int)(year - 1900)) return errno = EOVERFLOW, NULL;
    int month = 11;
    while (days_before(month, year) > day) month--;
    int hour = carry(&second, 3600), minute = carry(&second, 60);
    *date = (struct tm){second, minute, hour, day - days_before(month, year) + 1, month, year - 1900, weekday, day, 0};
    return date;
}

COMPACT time_t mktime(struct tm *date) {
    /* Each member may be anything, so whole days are taken out of each before they are added. */
    long second = date->tm_sec, minute = date->tm_min, hour = date->tm_hour, month = date->tm_mon;
    long day = carry(&second, DAY) + carry(&minute, 24 * 60) + carry(&hour, 24) - 1;
    second += 60 * (minute + 60 * hour);
    day += carry(&second, DAY);
    long year = carry(&month, 12) - 70;
    int overflow = __builtin_add_overflow(year, date->tm_year, &year);
    long days;
    overflow |= __builtin_mul_overflow(carry(&year, 400), DAYS_IN_400_YEARS, &days);
    day += days_before(month, 1970 + year);
    while (year--) day += days_in(1970 + year);
    overflow |= __builtin_add_overflow(days, day, &days) || __builtin_add_overflow(days, date->tm_mday, &days);
    /* The earliest day begins before the earliest time. */
    if (days < 0) days++, second -= DAY;
    time_t when;
    overflow |= __builtin_mul_overflow(days, DAY, &when) || __builtin_add_overflow(when, second, &when);
    return overflow || !gmtime_r(&when, date) ? errno = EOVERFLOW, -1 : when;
}

struct tm *gmtime(const time_t *when) {
    static struct tm date;
    return gmtime_r(when, &date);
}

struct tm *localtime(const time_t *when) { return gmtime(when); }

struct tm *localtime_r(const time_t *when, struct tm *date) { return gmtime_r(when, date); }
