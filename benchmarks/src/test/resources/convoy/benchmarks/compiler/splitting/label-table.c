/* A threaded interpreter, small enough to tempt the partitioner into copying it. */
unsigned run$(const volatile unsigned char *code, unsigned x);
////
@INLINE unsigned run$(const volatile unsigned char *code, unsigned x) {
    static const void *const table[] = {&&add, &&halt};
    goto *table[*code++];
add:
    x += @NUMBER;
    goto *table[*code++];
halt:
    return x;
}
////
volatile unsigned char code$[] = {0, 0, 0, 1};
unsigned check$(unsigned x) { @WORK return run$(code$, x); }
