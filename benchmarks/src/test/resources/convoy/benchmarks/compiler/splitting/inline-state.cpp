/* Inline functions, variables and templates that several files define, with their static locals and guards. */
unsigned next$();
@INLINE inline unsigned &counter$() { static unsigned count = next$(); return count; }
inline unsigned everywhere$ = next$();
inline constexpr unsigned constant$[2] = {@NUMBER, 2};
template <int N> struct Box$ {
    static unsigned value;
    @INLINE static unsigned add(unsigned x) { @WORK return value += x + N; }
};
template <int N> unsigned Box$<N>::value = N;
inline auto closure$() { return [](unsigned x) { static unsigned sum; return sum += x; }; }
unsigned one$(unsigned);
const void *where$(int);
////
unsigned next$() { static unsigned made = @NUMBER; return made++; }
@INLINE unsigned one$(unsigned x) { counter$() += x; everywhere$++; return Box$<1>::add(x) + closure$()(x); }
////
@INLINE const void *where$(int i) {
    return i == 0 ? (const void *) constant$ : i == 1 ? (const void *) &counter$() : (const void *) Box$<1>::add;
}
////
extern "C" unsigned check$(unsigned x) {
    x = one$(x);
    x += Box$<1>::add(x) + Box$<2>::add(x) + closure$()(3) + counter$() + everywhere$ + next$();
    return x * 8 + (where$(0) == constant$) + 2 * (where$(1) == &counter$()) + 4 * (where$(2) == Box$<1>::add);
}
