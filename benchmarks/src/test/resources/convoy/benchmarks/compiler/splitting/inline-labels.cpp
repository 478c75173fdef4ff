/* An interpreter in a comdat, whose table is in another. */
template <int N> @INLINE unsigned run$(const volatile unsigned char *code, unsigned x) {
    static const void *const table[] = {&&add, &&halt};
    goto *table[*code++];
add:
    x += N;
    goto *table[*code++];
halt:
    return x;
}
unsigned again$(const volatile unsigned char *code, unsigned x);
////
@INLINE unsigned again$(const volatile unsigned char *code, unsigned x) { @WORK return run$<3>(code, x); }
////
static volatile unsigned char code$[] = {0, 0, 1};
extern "C" unsigned check$(unsigned x) { return again$(code$, run$<3>(code$, run$<@NUMBER>(code$, x))); }
