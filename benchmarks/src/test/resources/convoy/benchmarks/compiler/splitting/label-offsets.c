/* native: a table of differences between labels. */
unsigned jump$(unsigned x);
////
@INLINE unsigned jump$(unsigned x) {
    static const int offsets[] = {&&one - &&one, &&two - &&one};
    goto *(&&one + offsets[x & 1]);
one:
    return x + @NUMBER;
two:
    return x * 5;
}
////
unsigned check$(unsigned x) { @WORK return jump$(x) + jump$(x + 1); }
