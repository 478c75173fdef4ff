/* A floating-point environment with one state. Asking for any other fails. */
#include <fenv.h>

int feclearexcept(int flags) { return flags != 0; }
int feraiseexcept(int flags) { return flags != 0; }
int fetestexcept(int flags) { return 0; }
int fegetexceptflag(fexcept_t *saved, int flags) { return *saved = 0, flags != 0; }
int fesetexceptflag(const fexcept_t *saved, int flags) { return flags != 0; }
int fegetround(void) { return FE_TONEAREST; }
int fesetround(int mode) { return mode != FE_TONEAREST; }
int fegetenv(fenv_t *saved) { return *saved = (fenv_t){0}, 0; }
int feholdexcept(fenv_t *saved) { return fegetenv(saved); }
int fesetenv(const fenv_t *saved) { return 0; }
int feupdateenv(const fenv_t *saved) { return 0; }
