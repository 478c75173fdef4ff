/* Constructors and destructors, with and without priorities. */
int printf(const char *, ...);
extern unsigned trace$;
////
unsigned trace$ = 1;
__attribute__((constructor)) static void start$(void) { trace$ = trace$ * 7 + 1; }
__attribute__((destructor(300))) static void stop$(void) { printf("last $ %u\n", trace$); }
////
__attribute__((constructor(200))) static void start$(void) { unsigned x = trace$; @WORK trace$ = x * 7 + 2; }
__attribute__((destructor)) void finish$(void) { printf("first $ %u\n", trace$++); }
////
__attribute__((constructor)) void begin$(void) { trace$ = trace$ * 7 + 3; }
unsigned check$(unsigned x) { return x + trace$; }
