/* Aliases of a function: called, compared, chained, and of a local one. */
unsigned target$(unsigned), other$(unsigned), third$(unsigned), door$(unsigned), same$(void);
////
@INLINE unsigned target$(unsigned x) { @WORK return x + @NUMBER; }
unsigned other$(unsigned) __attribute__((@WEAK alias("target$")));
static unsigned hidden$(unsigned x) { static unsigned calls; return x + ++calls; }
unsigned door$(unsigned) __attribute__((alias("hidden$")));
unsigned third$(unsigned) __attribute__((alias("door$")));
////
@INLINE unsigned same$(void) { @IDLE return target$ == other$; }
////
unsigned check$(unsigned x) { @WORK return (other$(x) + door$(x) * third$(x)) * 2 + same$(); }
