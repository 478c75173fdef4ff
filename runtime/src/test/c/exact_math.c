/* The functions of math.h whose results C fixes to the last bit, and special cases of the others. */
#include "check.h"
#include <complex.h>
#include <errno.h>
#include <float.h>
#include <math.h>

int main(void) {
    CHECK(floor(-0.5) == -1 && ceil(2.1) == 3 && trunc(-2.9) == -2 && signbit(ceil(-0.5)));
    CHECK(round(2.5) == 3 && rint(2.5) == 2 && rintf(1.5f) == 2 && lround(-0.5) == -1 && round(0.49999997) == 0);
    CHECK(sqrt(144) == 12 && sqrtf(2) == 0x1.6a09e6p0f && sqrtf(0x1p-148f) == 0x1p-74f);
    CHECK(fmod(-7.5, 2) == -1.5 && fmodf(0x1p100f, 3) == 1 && remainder(5, 2) == 1 && remainder(7, 2) == -1);
    CHECK(fma(1 + DBL_EPSILON, 1 - DBL_EPSILON, -1) == -DBL_EPSILON * DBL_EPSILON);
    CHECK(fmaf(1 + FLT_EPSILON, 1 - FLT_EPSILON, -1) == -FLT_EPSILON * FLT_EPSILON);
    int exponent;
    double whole;
    CHECK(frexp(24, &exponent) == 0.75 && exponent == 5 && modf(-3.25, &whole) == -0.25 && whole == -3);
    CHECK(ldexp(3, 4) == 48 && ldexpf(3, -150) == 0x1p-148f && ilogb(0.1) == -4 && nextafter(1, 2) == 1 + DBL_EPSILON);
    CHECK(fmax(NAN, 1) == 1 && fmin(-1, 2) == -1 && copysign(2, -0.0) == -2 && fabs(-3) == 3);

    CHECK(pow(10, 5) == 100000 && pow(-2, -3) == -0.125 && pow(NAN, 0) == 1 && cbrt(-27) == -3 && hypot(3, 4) == 5);
    CHECK(log2(1024) == 10 && log10(1000) == 3 && exp2(-3) == 0.125 && exp(-INFINITY) == 0 && tgamma(6) == 120);
    CHECK(atan2(0, -1) == M_PI && atan(INFINITY) == M_PI_2 && signbit(sin(-0.0)) && cos(0) == 1);
    CHECK(isnan(sqrt(-1)) && errno == EDOM && isinf(exp(1000)) && errno == ERANGE && log(0) == -INFINITY);

    volatile double complex a = 1 + 2 * I, b = 3 - 4 * I, huge = CMPLX(INFINITY, NAN);
    CHECK(a * b == 11 + 2 * I && (11 + 2 * I) / b == a && isinf(creal(huge * a)) && a / huge == 0);
    /* The parts lie so far apart that their products leave the range. */
    volatile double complex lopsided = CMPLX(DBL_MAX / 2, 1), vast = CMPLX(0, DBL_MAX / 4);
    CHECK(cimag(lopsided / vast) == -2 && creal(lopsided / vast) > 0);
    DONE();
}
