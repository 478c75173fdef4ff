/* Weak definitions that win and that lose, and weak references with and without a definition. */
unsigned hook$(unsigned), fallback$(unsigned), call$(unsigned);
extern const unsigned limit$;
////
__attribute__((weak)) unsigned hook$(unsigned x) { return x + 1; }
__attribute__((weak)) unsigned fallback$(unsigned x) { @WORK return x + @NUMBER; }
__attribute__((weak)) const unsigned limit$ = 1;
@INLINE unsigned call$(unsigned x) { return hook$(x) + limit$; }
////
@INLINE unsigned hook$(unsigned x) { @WORK return x * 3; }
const unsigned limit$ = @NUMBER;
unsigned present$ = @NUMBER;
////
extern unsigned absent$(unsigned) __attribute__((weak));
extern unsigned present$ __attribute__((weak)), missing$ __attribute__((weak));
static unsigned nickname$(unsigned) __attribute__((weakref("hook$")));
unsigned check$(unsigned x) {
    x += absent$ ? absent$(x) : 5;
    x += (&present$ ? present$ : 9) + (&missing$ ? missing$ : 11);
    return call$(x) + fallback$(x) + nickname$(x) + limit$;
}
