/* Time is the count of cycles, at CLOCKS_PER_SEC of them to a second, from the start of 1970. */
#include "../host/host.h"
#include <errno.h>
#include <sys/time.h>
#include <time.h>

typedef struct {
    long cycles, seconds, microseconds;
} moment;

static inline long read_clock(moment *now) { return __convoy_host_checked(HOST_TIME, (long)now, 0, 0); }

clock_t clock(void) {
    moment now;
    return read_clock(&now) ? -1 : now.cycles;
}

time_t time(time_t *result) {
    moment now;
    time_t seconds = read_clock(&now) ? -1 : now.seconds;
    return result ? *result = seconds : seconds;
}

int gettimeofday(struct timeval *result, void *zone) {
    moment now = {0};
    int failed = read_clock(&now);
    if (result) *result = (struct timeval){now.seconds, now.microseconds};
    if (zone) *(struct timezone *)zone = (struct timezone){0};
    return failed;
}

int clock_gettime(clockid_t which, struct timespec *result) {
    if ((unsigned)which > CLOCK_THREAD_CPUTIME_ID) return errno = EINVAL, -1;
    moment now = {0};
    int failed = read_clock(&now);
    *result = (struct timespec){now.seconds, now.microseconds * 1000};
    return failed;
}

int timespec_get(struct timespec *result, int base) {
    return base == TIME_UTC && !clock_gettime(CLOCK_REALTIME, result) ? base : 0;
}

double difftime(time_t end, time_t start) { return (double)(end - start); }
