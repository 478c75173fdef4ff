/* Labels whose addresses live outside their function, as in a coroutine. */
extern void *resume$;
unsigned step$(unsigned x), lazy$(void **place, unsigned x);
void remember$(void *label);
////
void *resume$;
@INLINE void remember$(void *label) { resume$ = label; }
////
@INLINE unsigned step$(unsigned x) {
    if (resume$) goto *resume$;
    remember$(&&second);
    return x + 1;
second:
    @WORK
    return x * @NUMBER;
}
@INLINE unsigned lazy$(void **place, unsigned x) {
    static void *labels[] = {&&odd, &&even};
    if (!*place) *place = labels[x & 1];
    goto **place;
odd:
    return x ^ @NUMBER;
even:
    return x + 3;
}
////
unsigned check$(unsigned x) {
    void *place = 0;
    return lazy$(&place, lazy$(&place, step$(step$(x))) + 1);
}
