/* POSIX's input and output. */
#include "../internal.h"
#include "host.h"
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* The simulator takes what STDOUT prints in this function for standard error. */
COMPACT void __convoy_write_error(const char *at, const char *end) {
    while (at != end) _TCE_STDOUT(*at++);
}

/* Takes standard output and standard error. A program may bring its own. */
ssize_t _write(int descriptor, const void *bytes, size_t size) {
    const char *at = bytes, *end = at + size;
    if (descriptor == STDERR_FILENO) __convoy_write_error(at, end);
    else
        while (at != end) _TCE_STDOUT(*at++);
    return size;
}

/* For a machine without STDOUT. */
ssize_t _write__hosted(int descriptor, const void *bytes, size_t size) {
    return __convoy_host_checked(HOST_WRITE, descriptor, (long)bytes, size);
}

long __convoy_write(int descriptor, const void *bytes, size_t size) {
    /* A program's own _write may return an int. */
    if (descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO) return (int)_write(descriptor, bytes, size);
    return __convoy_host_checked(HOST_WRITE, descriptor, (long)bytes, size);
}

/* Without a host, standard input is empty. */
long __convoy_read(enum host_call call, int descriptor, void *bytes, size_t size) {
    long answer = __convoy_host(call, descriptor, (long)bytes, size);
    if (answer >= 0) return answer;
    return answer == -ENOSYS && descriptor == STDIN_FILENO ? 0 : (errno = -answer, -1);
}

ssize_t write(int descriptor, const void *bytes, size_t size) { return __convoy_write(descriptor, bytes, size); }

ssize_t read(int descriptor, void *bytes, size_t size) { return __convoy_read(HOST_READ, descriptor, bytes, size); }

int open(const char *path, int flags, ...) { return __convoy_host_checked(HOST_OPEN, (long)path, flags, 0); }

int creat(const char *path, mode_t mode) {
    return __convoy_host_checked(HOST_OPEN, (long)path, O_WRONLY | O_CREAT | O_TRUNC, 0);
}

/* The three standard descriptors stay open. */
int close(int descriptor) {
    return (unsigned)descriptor <= STDERR_FILENO ? 0 : __convoy_host_checked(HOST_CLOSE, descriptor, 0, 0);
}

off_t lseek(int descriptor, off_t offset, int origin) {
    return __convoy_host_checked(HOST_SEEK, descriptor, offset, origin);
}

int isatty(int descriptor) { return (unsigned)descriptor <= STDERR_FILENO; }
