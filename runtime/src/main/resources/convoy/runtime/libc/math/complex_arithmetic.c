/* What Clang calls to multiply and divide complex numbers. As C's Annex G asks, an infinite operand stays infinite. */
#include "common.h"

#define RE __real__
#define IM __imag__

static inline complex_real make(real re, real im) { return __builtin_complex(re, im); }

static inline int is_infinite(complex_real z) { return size_of(RE z) == INFINITE || size_of(IM z) == INFINITE; }

static inline int is_lost(complex_real z) { return is_nan(RE z) && is_nan(IM z); }

static inline complex_real times(complex_real a, complex_real b) { return make(RE a * RE b - IM a * IM b, RE a * IM b + IM a * RE b); }

/* A finite number that points the same way as z. */
SHARED static complex_real direction(complex_real z) {
    if (is_infinite(z)) return make(with_sign_of(RE z, size_of(RE z) == INFINITE), with_sign_of(IM z, size_of(IM z) == INFINITE));
    return make(is_nan(RE z) ? 0 : RE z, is_nan(IM z) ? 0 : IM z);
}

SHARED static complex_real along(complex_real a, complex_real b, real size) {
    complex_real way = times(direction(a), direction(b));
    return make(RE way * size, IM way * size);
}

SHARED complex_real __muldc3(real a_real, real a_imaginary, real b_real, real b_imaginary) {
    complex_real a = make(a_real, a_imaginary), b = make(b_real, b_imaginary), product = times(a, b);
    return is_lost(product) && (is_infinite(a) || is_infinite(b)) ? along(a, b, INFINITY) : product;
}

/* Makes z as large as products allow, so that its smaller part survives them. Returns the power of two it used. */
SHARED static int scale_up(complex_real *z) {
    real larger = size_of(RE *z) > size_of(IM *z) ? RE *z : IM *z;
    int power = is_special(larger) ? 0 : BIAS / 2 - 2 - ilogb(larger);
    *z = make(ldexp(RE *z, power), ldexp(IM *z, power));
    return power;
}

SHARED complex_real __divdc3(real a_real, real a_imaginary, real b_real, real b_imaginary) {
    complex_real a = make(a_real, a_imaginary), conjugate = make(b_real, -b_imaginary);
    if (!size_of(b_real) && !size_of(b_imaginary)) return make(a_real / b_real, a_imaginary / b_real);
    if (is_infinite(conjugate) && is_finite(a_real) && is_finite(a_imaginary)) return along(a, conjugate, 0);
    int a_power = scale_up(&a), b_power = scale_up(&conjugate), norm_power, power = b_power - a_power;
    real norm = frexp(RE conjugate * RE conjugate + IM conjugate * IM conjugate, &norm_power);
    complex_real top = __muldc3(RE a, IM a, RE conjugate, IM conjugate);
    return make(ldexp(RE top / norm, power - norm_power), ldexp(IM top / norm, power - norm_power));
}
