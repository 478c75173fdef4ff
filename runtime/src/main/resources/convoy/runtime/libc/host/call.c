/* A call of the host is plain loads, stores and a call, so any machine can make it and any simulator can run it. */
#include "../internal.h"
#include "host.h"
#include <errno.h>

volatile struct {
    long call, a, b, c, answer;
} __convoy_host_request;

/* The simulator answers the request when the program arrives here. */
COMPACT void __convoy_host_trap(void) { __asm__ volatile("" ::: "memory"); }

COMPACT long __convoy_host(enum host_call call, long a, long b, long c) {
    __convoy_host_request.call = call;
    __convoy_host_request.a = a;
    __convoy_host_request.b = b;
    __convoy_host_request.c = c;
    __convoy_host_request.answer = -ENOSYS;
    __convoy_host_trap();
    return __convoy_host_request.answer;
}

COMPACT long __convoy_host_checked(enum host_call call, long a, long b, long c) {
    long answer = __convoy_host(call, a, b, c);
    return answer < 0 ? errno = -answer, -1 : answer;
}
