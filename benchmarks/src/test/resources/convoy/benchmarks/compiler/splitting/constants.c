/* Constants whose addresses matter: equal ones stay apart, and each has one address everywhere. */
struct node$ { const struct node$ *next; unsigned value; };
extern const unsigned left$[2], right$[2];
extern const struct node$ ring$;
const unsigned *sentinel$(void), *pick$(unsigned x);
const char *name$(void);
////
const unsigned left$[2] = {1, 2};
static const struct node$ tail$ = {&ring$, @NUMBER};
const struct node$ ring$ = {&tail$, @NUMBER};
@INLINE const unsigned *sentinel$(void) { static const unsigned mark[2] = {1, 2}; return mark; }
@INLINE const char *name$(void) { return "name$"; }
////
const unsigned right$[2] = {1, 2};
const char *(*volatile namer$)(void) = name$;
@INLINE const unsigned *pick$(unsigned x) { @IDLE return x == 0 ? left$ : x == 1 ? right$ : sentinel$(); }
////
extern const char *(*volatile namer$)(void);
unsigned check$(unsigned x) {
    for (volatile unsigned i = 0; i < 3; i++) {
        x = x * 8 + (pick$(i) == left$) + 2 * (pick$(i) == right$) + 4 * (pick$(i) == sentinel$());
    }
    x = x * 8 + (namer$() == name$()) + 2 * (namer$ == name$) + 4 * (ring$.next->next == &ring$);
    return x + ring$.next->value;
}
