/* The basic functions of complex.h. */
#include "common.h"
#include <complex.h>

real creal(complex_real z) { return __real__ z; }
real cimag(complex_real z) { return __imag__ z; }
real cabs(complex_real z) { return hypot(creal(z), cimag(z)); }
real carg(complex_real z) { return atan2(cimag(z), creal(z)); }
complex_real conj(complex_real z) { return __builtin_complex(creal(z), -cimag(z)); }

complex_real cexp(complex_real z) {
    real size = exp(creal(z));
    return cimag(z) == 0 ? __builtin_complex(size, cimag(z)) : __builtin_complex(size * cos(cimag(z)), size * sin(cimag(z)));
}
