/* What several of the library's headers need. Not for programs to include. */
#ifndef __CONVOY_H
#define __CONVOY_H

#ifdef __cplusplus
#define __BEGIN_DECLS extern "C" {
#define __END_DECLS }
#else
#define __BEGIN_DECLS
#define __END_DECLS
#endif

#define __NORETURN __attribute__((__noreturn__))

#define __need_size_t
#define __need_NULL
#include <stddef.h>

#endif
