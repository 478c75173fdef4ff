/* What Clang calls to multiply and divide complex numbers. As C's Annex G asks, an infinite operand stays infinite. */
#include "common.h"

typedef double _Complex number;
#define RE __real__
#define IM __imag__

static inline number make(double real, double imaginary) { return __builtin_complex(real, imaginary); }

static inline int is_infinite(number z) { return size_of(RE z) == INFINITE || size_of(IM z) == INFINITE; }

static inline int is_lost(number z) { return is_nan(RE z) && is_nan(IM z); }

static inline number times(number a, number b) { return make(RE a * RE b - IM a * IM b, RE a * IM b + IM a * RE b); }

/* A finite number that points the same way as z. */
SHARED static number direction(number z) {
    if (is_infinite(z)) return make(with_sign_of(RE z, size_of(RE z) == INFINITE), with_sign_of(IM z, size_of(IM z) == INFINITE));
    return make(is_nan(RE z) ? 0 : RE z, is_nan(IM z) ? 0 : IM z);
}

SHARED static number along(number a, number b, double size) {
    number way = times(direction(a), direction(b));
    return make(RE way * size, IM way * size);
}

SHARED number __muldc3(double a_real, double a_imaginary, double b_real, double b_imaginary) {
    number a = make(a_real, a_imaginary), b = make(b_real, b_imaginary), product = times(a, b);
    return is_lost(product) && (is_infinite(a) || is_infinite(b)) ? along(a, b, HUGE_VAL) : product;
}

SHARED number __divdc3(double a_real, double a_imaginary, double b_real, double b_imaginary) {
    number a = make(a_real, a_imaginary), conjugate = make(b_real, -b_imaginary);
    double larger = size_of(b_real) > size_of(b_imaginary) ? b_real : b_imaginary;
    if (!size_of(larger)) return make(a_real / b_real, a_imaginary / b_real);
    if (is_infinite(conjugate) && is_finite(a_real) && is_finite(a_imaginary)) return along(a, conjugate, 0);
    /* Scaling the divisor to about 1 keeps its square in range. */
    int power = is_finite(larger) ? -ilogb(larger) - 1 : 0;
    conjugate = make(ldexp(b_real, power), ldexp(-b_imaginary, power));
    double norm = RE conjugate * RE conjugate + IM conjugate * IM conjugate;
    number top = __muldc3(a_real, a_imaginary, RE conjugate, IM conjugate);
    return make(ldexp(RE top / norm, power), ldexp(IM top / norm, power));
}

float _Complex __mulsc3(float a, float b, float c, float d) { return __muldc3(a, b, c, d); }

float _Complex __divsc3(float a, float b, float c, float d) { return __divdc3(a, b, c, d); }
