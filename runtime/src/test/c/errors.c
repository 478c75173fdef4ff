/* errno, as glibc sets it. Compiled with the built-in functions on, since the optimizer must not lose it. */
#include "check.h"
#include <errno.h>
#include <float.h>
#include <malloc.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

static volatile float one = 1, large = FLT_MAX;
static volatile double result, larger = DBL_MAX;
static volatile size_t huge = SIZE_MAX / 2 - 64;
static void *volatile kept;

#define SETS(expected, call) (errno = 0, result = (call), CHECK(errno == (expected)))
#define RUNS_OUT(call) (errno = 0, CHECK(!(call) && errno == ENOMEM))

int main(void) {
    CHECK(math_errhandling & MATH_ERRNO);
    SETS(EDOM, sqrt(-one));
    SETS(EDOM, sqrtf(-one));
    SETS(0, sqrtf(-0.0f * one));
    SETS(0, sqrtf(-NAN * one));
    float negative = -one;
    SETS(0, negative >= 0 ? sqrtf(negative) : 0);
    SETS(EDOM, log(-one));
    SETS(ERANGE, logf(0 * one));
    SETS(EDOM, acosf(2 * one));
    SETS(EDOM, fmod(one, 0 * one));
    SETS(ERANGE, exp(1000 * one));
    SETS(ERANGE, expf(100 * one));
    SETS(ERANGE, expf(-200 * one));
    SETS(0, expf(-100 * one));
    SETS(EDOM, powf(-one, 0.3f * one));
    SETS(ERANGE, powf(1 / large, 2 * one));
    SETS(ERANGE, ldexpf(large, 1));
    SETS(ERANGE, fdim(larger, -larger));
    SETS(ERANGE, nextafterf(large, INFINITY));
    SETS(0, fmaf(large, large, one));
    errno = 0;
    (void)logf(-one);
    CHECK(errno == EDOM);

    kept = malloc(1);
    RUNS_OUT(malloc(huge));
    RUNS_OUT(calloc(huge, 4));
    RUNS_OUT(realloc(kept, huge));
    RUNS_OUT(aligned_alloc(64, huge));
    RUNS_OUT(memalign(64, huge));
    void *aligned;
    CHECK(posix_memalign(&aligned, 64, huge) == ENOMEM);
    for (size_t size = 1 << 30; size; size /= 2)
        while ((kept = malloc(size))) {}
    RUNS_OUT(strdup("text"));

    /* What the heap leaves is enough to print and parse floats. */
    char text[16];
    CHECK(sprintf(text, "%.3g", larger) > 0 && strtod(text, NULL) > 1e38);
    DONE();
}
