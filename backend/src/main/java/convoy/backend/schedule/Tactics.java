package convoy.backend.schedule;

import java.util.SplittableRandom;

/**
 * How the scheduler weighs its choices. The search tries several.
 *
 * @param moveCost what a move costs when a cycle of delay costs 4
 * @param waitsForRegister whether a machine instruction waits until the register that its result is wanted in is free
 * @param seed breaks ties between units and files; 0 takes the first
 */
public record Tactics(int moveCost, boolean waitsForRegister, long seed) {
    public static final Tactics PLAIN = new Tactics(3, true, 0);

    /** The unit of the other costs, large enough that a move can cost less than a cycle or more. */
    static final int CYCLE_COST = 4;

    /** Beyond a cycle and a half, a dearer move no longer changes any choice. */
    private static final int MAX_MOVE_COST = 6;

    static Tactics random(SplittableRandom random) {
        return new Tactics(1 + random.nextInt(MAX_MOVE_COST), random.nextBoolean(), random.nextLong());
    }

    /** What a copy that a later reader will need costs: a move, and a little for the register that it passes through. */
    int copyCost() {
        return moveCost + 1;
    }

    /** A small number that depends on nothing but the seed and the arguments, so that a second attempt repeats it. */
    int jitter(int subject, int option) {
        long mixed = (seed + subject * 0x9E3779B97F4A7C15L + option) * 0xBF58476D1CE4E5B9L;
        return seed == 0 ? 0 : (int) (((mixed ^ (mixed >>> 29)) * 0x94D049BB133111EBL) >>> 62);
    }
}
