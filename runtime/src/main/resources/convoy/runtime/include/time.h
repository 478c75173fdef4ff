#ifndef _TIME_H
#define _TIME_H
#include <_convoy.h>
#include <sys/types.h>
__BEGIN_DECLS

#define CLOCKS_PER_SEC 1000000L

struct timespec {
    time_t tv_sec;
    long tv_nsec;
};

struct tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
};

/* A machine need not have a clock, so both return -1, which means "not available". */
clock_t clock(void);
time_t time(time_t *);
double difftime(time_t, time_t);

__END_DECLS
#endif
