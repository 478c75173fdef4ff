#ifndef _FCNTL_H
#define _FCNTL_H
#include <_convoy.h>
#include <sys/stat.h>
__BEGIN_DECLS

#define O_RDONLY 0
#define O_WRONLY 1
#define O_RDWR 2
#define O_ACCMODE 3
#define O_CREAT 0100
#define O_EXCL 0200
#define O_TRUNC 01000
#define O_APPEND 02000

/* These change nothing here. */
#define O_BINARY 0
#define O_CLOEXEC 0
#define O_NOCTTY 0
#define O_NONBLOCK 0
#define O_SYNC 0

#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2

/* A new file gets the user's usual permissions, whatever the mode says. */
int open(const char *, int, ...);
int creat(const char *, mode_t);

__END_DECLS
#endif
