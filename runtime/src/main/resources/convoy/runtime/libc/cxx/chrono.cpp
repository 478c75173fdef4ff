/* The clocks of <chrono>, which are those of time.h. Where there are none, they stand at 0. */
#include "libcxx.h"
#include <time.h>

/* How intmax_t is mangled. */
#if __SIZEOF_LONG__ == 8
#define INTMAX "l"
#else
#define INTMAX "x"
#endif

static long long ticks(clockid_t clock, long per_second) {
    timespec now = {};
    clock_gettime(clock, &now);
    return static_cast<long long>(now.tv_sec) * per_second + now.tv_nsec / (1000000000 / per_second);
}

BEGIN_LIBCXX
namespace chrono {
struct time_point {
    long long ticks;
};

struct steady_clock {
    static time_point now() noexcept;
};

time_point steady_clock::now() noexcept { return {ticks(CLOCK_MONOTONIC, 1000000000)}; }

/* The mangled name of to_time_t spells out the templates of the real time_point. */
struct system_clock {
    static time_point now() noexcept;
    static time_point from_time_t(time_t) noexcept;
    static time_t to_time_t(const time_point &) noexcept
        __asm__("_ZNSt3__16chrono12system_clock9to_time_tERKNS0_10time_pointIS1_NS0_8durationIxNS_5ratioIL" INTMAX "1EL" INTMAX "1000000EEEEEEE");
};

time_point system_clock::now() noexcept { return {ticks(CLOCK_REALTIME, 1000000)}; }

time_point system_clock::from_time_t(time_t seconds) noexcept { return {seconds * 1000000LL}; }

time_t system_clock::to_time_t(const time_point &point) noexcept { return point.ticks / 1000000; }
}
END_LIBCXX
