/* native: a function that is chosen at load time, and assembly that names local symbols. */
unsigned chosen$(unsigned), peek$(void);
////
static unsigned plain$(unsigned x) { @WORK return x + @NUMBER; }
static unsigned (*resolve$(void))(unsigned) { return plain$; }
unsigned chosen$(unsigned) __attribute__((ifunc("resolve$")));
////
__attribute__((used)) static unsigned secret$ = @NUMBER;
__asm__(".pushsection .data\n.balign 8\npointer$: .quad secret$\n.popsection");
extern unsigned *pointer$ __attribute__((visibility("hidden")));
@INLINE unsigned peek$(void) { return ++*pointer$; }
////
unsigned check$(unsigned x) { @WORK x += peek$(); return chosen$(x) + peek$(); }
