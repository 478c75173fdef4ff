/* Local symbols of one name in several files, and state in functions that get copied. */
static inline unsigned tick$(void) { static unsigned count; return ++count; }
inline unsigned twice$(unsigned x) { return 2 * x; }
unsigned one$(unsigned), two$(unsigned);
__attribute__((common)) unsigned shared$;
////
static unsigned state$ = @NUMBER;
extern unsigned twice$(unsigned);
static unsigned helper$(unsigned x, unsigned by) { @WORK return state$ += x * by; }
@INLINE unsigned one$(unsigned x) { shared$++; return helper$(x, 3) + tick$(); }
////
static unsigned state$ = @NUMBER;
static unsigned helper$(unsigned x) { return state$ ^= twice$(x); }
@INLINE unsigned two$(unsigned x) { shared$ += 2; return helper$(x) + tick$(); }
////
unsigned check$(unsigned x) {
    x = one$(two$(one$(x)));
    x = two$(x) + tick$();
    return twice$(x) + shared$;
}
