/* Small parts of <functional>, <memory>, <mutex>, <algorithm> and <charconv>. */
#include "libcxx.h"
#include <stdint.h>

template <class T> static char *write_digits(T value, char *to) {
    if (value >= 10) to = write_digits<T>(value / 10, to);
    *to = '0' + value % 10;
    return to + 1;
}

BEGIN_LIBCXX
namespace placeholders {
extern const char _1 = 0, _2 = 0, _3 = 0, _4 = 0, _5 = 0, _6 = 0, _7 = 0, _8 = 0, _9 = 0, _10 = 0;
}

void *align(size_t alignment, size_t size, void *&start, size_t &space) {
    size_t padding = -reinterpret_cast<uintptr_t>(start) & (alignment - 1);
    if (size > space || padding > space - size) return nullptr;
    space -= padding;
    return start = static_cast<char *>(start) + padding;
}

void __call_once(volatile unsigned long &state, void *argument, void (*function)(void *)) {
    if (state) return;
    state = 1;
    function(argument);
    state = ~0ul;
}

/* The generator of random_shuffle. */
struct __rs_default {
    __rs_default();
    __rs_default(const __rs_default &);
    ~__rs_default();
    uint_fast32_t operator()();
};

__rs_default::__rs_default() {}

__rs_default::__rs_default(const __rs_default &) {}

__rs_default::~__rs_default() {}

uint_fast32_t __rs_default::operator()() {
    uint32_t high = rand();
    return high << 16 ^ rand();
}

__rs_default __rs_get() { return {}; }

/* Inline from libc++ 15 on. */
namespace __itoa {
char *__u32toa(uint32_t value, char *to) noexcept { return write_digits(value, to); }
#ifdef __UINT64_TYPE__
char *__u64toa(uint64_t value, char *to) noexcept { return write_digits(value, to); }
#endif
}
END_LIBCXX
