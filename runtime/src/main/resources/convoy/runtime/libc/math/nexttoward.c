/* long double has the format of double, so only the float function differs from nextafter. */
#include <math.h>

double nexttoward(double x, long double toward) { return nextafter(x, toward); }

long double nexttowardl(long double x, long double toward) { return nextafter(x, toward); }

float nexttowardf(float x, long double toward) {
    return nextafterf(x, x < toward ? INFINITY : x > toward ? -INFINITY : (float)toward);
}
