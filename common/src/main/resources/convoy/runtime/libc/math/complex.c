/* The basic functions of complex.h. */
#include <complex.h>
#include <math.h>

double creal(double complex z) { return __real__ z; }
double cimag(double complex z) { return __imag__ z; }
double cabs(double complex z) { return hypot(creal(z), cimag(z)); }
double carg(double complex z) { return atan2(cimag(z), creal(z)); }
double complex conj(double complex z) { return CMPLX(creal(z), -cimag(z)); }

double complex cexp(double complex z) {
    double size = exp(creal(z));
    return cimag(z) == 0 ? CMPLX(size, cimag(z)) : CMPLX(size * cos(cimag(z)), size * sin(cimag(z)));
}

float crealf(float complex z) { return __real__ z; }
float cimagf(float complex z) { return __imag__ z; }
float cabsf(float complex z) { return cabs(z); }
float cargf(float complex z) { return carg(z); }
float complex conjf(float complex z) { return CMPLXF(crealf(z), -cimagf(z)); }
float complex cexpf(float complex z) { return cexp(z); }
