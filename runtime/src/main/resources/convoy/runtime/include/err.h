#ifndef _ERR_H
#define _ERR_H
#include <_convoy.h>
__BEGIN_DECLS

void warn(const char *, ...);
void warnx(const char *, ...);
__NORETURN void err(int, const char *, ...);
__NORETURN void errx(int, const char *, ...);

__END_DECLS
#endif
