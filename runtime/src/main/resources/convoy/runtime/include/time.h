#ifndef _TIME_H
#define _TIME_H
#include <_convoy.h>
#include <sys/types.h>
__BEGIN_DECLS

/* A tick is a cycle, so times are those of a processor that runs at 1 MHz. */
#define CLOCKS_PER_SEC 1000000L

#define TIME_UTC 1
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_THREAD_CPUTIME_ID 3

struct timespec {
    time_t tv_sec;
    long tv_nsec;
};

struct tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
};

/* Only Convoy's simulator has the clock. Elsewhere these fail. */
clock_t clock(void);
time_t time(time_t *);
int clock_gettime(clockid_t, struct timespec *);
int timespec_get(struct timespec *, int);

double difftime(time_t, time_t);
time_t mktime(struct tm *);
struct tm *gmtime(const time_t *);
struct tm *gmtime_r(const time_t *__restrict, struct tm *__restrict);
struct tm *localtime(const time_t *);
struct tm *localtime_r(const time_t *__restrict, struct tm *__restrict);
size_t strftime(char *__restrict, size_t, const char *__restrict, const struct tm *__restrict);
char *asctime(const struct tm *);
char *ctime(const time_t *);

__END_DECLS
#endif
