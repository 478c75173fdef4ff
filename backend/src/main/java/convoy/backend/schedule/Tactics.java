package convoy.backend.schedule;

/**
 * How the scheduler weighs its choices. The search tries several.
 *
 * @param moveCost what a move costs when a cycle of delay costs 4
 * @param waitsForRegister whether a machine instruction waits until the register that its result is wanted in is free
 * @param seed breaks ties between units and files; 0 takes the first
 */
public record Tactics(int moveCost, boolean waitsForRegister, long seed) {
    public static final Tactics PLAIN = new Tactics(3, true, 0);

    static final int CYCLE_COST = 4;

    /** A small number that depends on nothing but the seed and the arguments, so that a replay repeats it. */
    int jitter(int subject, int option) {
        long mixed = (seed + subject * 0x9E3779B97F4A7C15L + option) * 0xBF58476D1CE4E5B9L;
        return seed == 0 ? 0 : (int) (((mixed ^ (mixed >>> 29)) * 0x94D049BB133111EBL) >>> 62);
    }
}
