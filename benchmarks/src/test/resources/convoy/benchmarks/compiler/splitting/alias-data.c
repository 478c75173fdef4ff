/* Two names for one variable, used through both. */
#define NAMES$ extern unsigned first$, second$;
unsigned mix$(unsigned x), same$(void);
////
unsigned first$ = @NUMBER;
extern unsigned second$ __attribute__((@WEAK alias("first$")));
////
NAMES$
@INLINE unsigned mix$(unsigned x) {
    @WORK
    first$ = x;
    second$ += 7;
    return first$;
}
////
NAMES$
unsigned *const address$ = &second$;
@INLINE unsigned same$(void) { return &first$ == &second$; }
////
NAMES$
extern unsigned *const address$;
unsigned check$(unsigned x) { @WORK return mix$(x) * 4 + same$() * 2 + (address$ == &first$); }
