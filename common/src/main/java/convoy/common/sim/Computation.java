package convoy.common.sim;

/** What a step does with up to three slots. It may also act on the processor, or throw a {@link Fault}. */
interface Computation {
    long apply(long a, long b, long c);
}
