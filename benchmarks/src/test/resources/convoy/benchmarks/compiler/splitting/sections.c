/* native: a table that the linker gathers from a section, and a variable for each thread. */
#define ENTRY$ __attribute__((used, section("table$"))) static unsigned (*const entry$)(unsigned)
extern __thread unsigned local$;
////
__thread unsigned local$ = @NUMBER;
static unsigned action$(unsigned x) { @WORK return x * 3 + local$++; }
ENTRY$ = action$;
////
static __thread unsigned own$;
static unsigned action$(unsigned x) { @WORK return x ^ (own$ += local$); }
ENTRY$ = action$;
////
extern unsigned (*const __start_table$[])(unsigned), (*const __stop_table$[])(unsigned);
unsigned check$(unsigned x) {
    for (unsigned (*const *each)(unsigned) = __start_table$; each != __stop_table$; each++) x = (*each)(x);
    return x + local$;
}
