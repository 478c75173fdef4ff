/* once: the program's own functions under names from which LLVM infers effects. */
extern unsigned calls$;
void *valloc(__SIZE_TYPE__);
////
unsigned calls$;
static char pool$[8];
__attribute__((noinline)) void *valloc(__SIZE_TYPE__ size) { unsigned x = size; @WORK calls$ += x | 1; return pool$; }
////
void *volatile kept$;
unsigned check$(unsigned x) {
    @WORK
    calls$ = x;
    kept$ = valloc(x & 7);
    return calls$;
}
