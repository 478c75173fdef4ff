/* Every operation that a double-precision unit can take over. */
#include <math.h>
#include "check.h"

static volatile double a = 1e10 + 0.5, b = -0.25, not_a_number = NAN;
static volatile float narrow = 1.5f;
static volatile int small = -7;
static volatile unsigned long long large = 0xFFFFFFFFFFFFF800;

int main(void) {
    CHECK(a + b == 1e10 + 0.25 && a - b == 1e10 + 0.75 && a * b == -2500000000.125 && a / b == -40000000002);
    CHECK(sqrt(-b) == 0.5);
    CHECK(a > b && a >= b && b < a && b <= a && a >= a && !(a < a) && a != b);
    CHECK(!(not_a_number < a) && !(not_a_number >= a) && not_a_number != not_a_number);
    CHECK(narrow * b == -0.375 && (float)a == 1e10f);
    CHECK(small * b == 1.75 && (unsigned)small * b == -1073741822.25 && (double)large == 0x1.fffffffffffffp63);
    CHECK((int)(b * 31) == -7 && (long long)a == 10000000000 && (unsigned)(a / 3) == 3333333333u);
    double sum = 0;
    for (int i = 0; i < 100 + small; i++) sum += i * b;
    CHECK(sum == -1069.5);
    DONE();
}
