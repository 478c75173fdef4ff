#ifndef _MALLOC_H
#define _MALLOC_H
#include <_convoy.h>
#include <stdlib.h>
__BEGIN_DECLS

void *memalign(size_t, size_t);

__END_DECLS
#endif
