#ifndef _FENV_H
#define _FENV_H
#include <_convoy.h>
__BEGIN_DECLS

/* Neither the emulation nor a unit has exception flags or a second rounding mode. C has a library say so by leaving
   FE_INVALID, FE_UPWARD and their relatives undefined. */
#define FE_ALL_EXCEPT 0
#define FE_TONEAREST 0

typedef int fexcept_t;
typedef struct { int __unused; } fenv_t;
#define FE_DFL_ENV ((const fenv_t *)-1)

int feclearexcept(int);
int feraiseexcept(int);
int fetestexcept(int);
int fegetexceptflag(fexcept_t *, int);
int fesetexceptflag(const fexcept_t *, int);
int fegetround(void);
int fesetround(int);
int fegetenv(fenv_t *);
int feholdexcept(fenv_t *);
int fesetenv(const fenv_t *);
int feupdateenv(const fenv_t *);

__END_DECLS
#endif
