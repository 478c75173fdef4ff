#ifndef _UNISTD_H
#define _UNISTD_H
#include <_convoy.h>
#include <sys/types.h>
__BEGIN_DECLS

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2

#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2

#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4

ssize_t write(int, const void *, size_t);
ssize_t read(int, void *, size_t);
off_t lseek(int, off_t, int);
int close(int);
int unlink(const char *);
int access(const char *, int);
int isatty(int);
int getopt(int, char *const[], const char *);
extern char *optarg;
extern int optind, opterr, optopt;
void *sbrk(__PTRDIFF_TYPE__);

/* The symbol _exit is where a simulator stops, too late to record a status; _Exit records it first. */
__NORETURN void _Exit(int);
#define _exit _Exit

__END_DECLS
#endif
