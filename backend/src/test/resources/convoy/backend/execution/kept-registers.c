/* Values that live across a call must survive it, however a callee that wants every register is reached. */
#include "check.h"
#include <setjmp.h>

#define APART __attribute__((noinline))
#define EACH(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) f(13)

static volatile int in[14] = {3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47}, out, two = 2;

#define LOAD(i) int v##i = in[i] + salt;
#define STORE(i) out = v##i;
#define SAME(i) &&v##i == in[i] + salt

/* Each way to a callee has a copy of its own, so that no other way binds it to the convention. */
#define GREEDY(name)                  \
    APART int name(int salt) {        \
        EACH(LOAD) EACH(STORE)        \
        return out;                   \
    }

#define HOLDS(name, call)                   \
    static APART int name(int salt) {       \
        EACH(LOAD)                          \
        call;                               \
        return 1 EACH(SAME);                \
    }

static GREEDY(direct)
HOLDS(across_direct, direct(salt + 100))

static APART int modest(int x) { return out = x; }
HOLDS(across_modest, modest(salt))

static GREEDY(in_table)
static int (*volatile table)(int) = in_table;
HOLDS(across_table, (in_table(salt + 1), table(100)))

static GREEDY(escaping)
static int (*volatile pointer)(int);
HOLDS(across_pointer, (escaping(salt + 1), pointer = escaping, pointer(100)))

static GREEDY(jumped_to)
static APART int jumps(int x) { return jumped_to(x + 1); }
HOLDS(across_tail_call, (pointer = jumps, pointer(100)))

static GREEDY(nested)
static APART int nests(int x) { return nested(x) + 1; }
HOLDS(across_nested, (pointer = nests, pointer(100)))

static int ping(int salt);
HOLDS(pong, if (salt > 0 && !ping(salt - 1)) return 0)
HOLDS(ping, if (!pong(salt)) return 0)

static GREEDY(below_array)
static APART int with_array(int salt) {
    volatile int array[salt];
    array[salt - 1] = 9;
    below_array(salt + 100);
    return array[salt - 1] == 9;
}
HOLDS(across_array, if (!with_array(salt)) return 0)

static jmp_buf context;
static APART void throws(int salt) {
    direct(salt);
    longjmp(context, 1);
}
static APART void catches(int salt) {
    if (!setjmp(context)) throws(salt);
}
HOLDS(across_long_jump, catches(salt + 100))

__attribute__((weak)) GREEDY(replaceable)
HOLDS(across_weak, replaceable(salt + 100))

static APART int returns_early(int salt) {
    if (salt > 50) return 1;
    if (salt > 40) return in[0] == 3;
    return across_direct(salt) && across_modest(salt + in[0]) && salt == two;
}
HOLDS(across_early_return, (pointer = returns_early, out = pointer(60) + pointer(45) + pointer(salt)))

int main(void) {
    CHECK(across_direct(two));
    CHECK(across_modest(two));
    CHECK(across_table(two));
    CHECK(across_pointer(two));
    CHECK(across_tail_call(two));
    CHECK(across_nested(two));
    CHECK(ping(two));
    CHECK(across_array(two));
    CHECK(across_long_jump(two));
    CHECK(across_weak(two));
    CHECK(across_early_return(two) && out == 3);
    DONE();
}
