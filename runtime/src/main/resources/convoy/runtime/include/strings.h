#ifndef _STRINGS_H
#define _STRINGS_H
#include <_convoy.h>
__BEGIN_DECLS

int strcasecmp(const char *, const char *);
int strncasecmp(const char *, const char *, size_t);

/* Programs use these short names for their own purposes, which strict ISO C allows. */
#ifndef __STRICT_ANSI__
int bcmp(const void *, const void *, size_t);
void bcopy(const void *, void *, size_t);
void bzero(void *, size_t);
int ffs(int);
#endif

__END_DECLS
#endif
