/* Calls that Convoy's simulator answers (see its class HostCalls). Anywhere else they fail with ENOSYS. */
#pragma once
#include <stddef.h>

/* Stored programs hold these numbers, so add new ones at the end. */
enum host_call {
    HOST_ARGUMENTS_SIZE,
    HOST_ARGUMENTS,
    HOST_TIME,
    HOST_OPEN,
    HOST_OPEN_TEMPORARY,
    HOST_CLOSE,
    HOST_READ,
    HOST_READ_LINE,
    HOST_WRITE,
    HOST_SEEK,
    HOST_REMOVE,
    HOST_RENAME,
    HOST_PATH_SIZE,
    HOST_DESCRIPTOR_SIZE
};

/* Returns the answer, or an error's number negated. */
long __convoy_host(enum host_call call, long a, long b, long c);

/* Returns the answer, or sets errno and returns -1. */
long __convoy_host_checked(enum host_call call, long a, long b, long c);

/* The library does not call read and write, since a C program may give those names to its own functions. */
long __convoy_read(enum host_call call, int descriptor, void *bytes, size_t size);
long __convoy_write(int descriptor, const void *bytes, size_t size);
