#ifndef _SYS_TYPES_H
#define _SYS_TYPES_H
#include <_convoy.h>

typedef __PTRDIFF_TYPE__ ssize_t;
typedef long off_t;
typedef long time_t;
typedef long clock_t;
typedef long suseconds_t, blksize_t, blkcnt_t;
typedef int clockid_t, pid_t;
typedef unsigned mode_t, dev_t, ino_t, nlink_t, uid_t, gid_t;
typedef unsigned char u_char, u_int8_t;
typedef unsigned short u_short, u_int16_t;
typedef unsigned u_int, u_int32_t;
typedef unsigned long u_long;

#endif
