package convoy.common.sim;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The one primitive that instructions are decoded into: if bit 0 of slot {@code guard} equals {@code wanted}, then
 * {@code target = (computation(a, b, c) & mask) | constant}, where no computation means slot {@code a} itself.
 *
 * @param delay 0 to write at once, otherwise the cycles after this one at whose end the value lands
 */
record MicroOp(
        int guard,
        int wanted,
        int target,
        int delay,
        @Nullable Computation computation,
        int a,
        int b,
        int c,
        long mask,
        long constant) {

    /** Always holds 0. As a guard that wants 0, it lets every step run. */
    static final int ZERO = 0;
    /** Takes the values that nothing reads. */
    static final int DISCARD = 1;

    static MicroOp copy(int target, int source, long mask) {
        return new MicroOp(ZERO, 0, target, 0, null, source, ZERO, ZERO, mask, 0);
    }

    static MicroOp set(int target, long constant) {
        return new MicroOp(ZERO, 0, target, 0, null, ZERO, ZERO, ZERO, 0, constant);
    }

    static MicroOp compute(int target, Computation computation, int... inputs) {
        int[] three = Arrays.copyOf(inputs, 3);
        return new MicroOp(ZERO, 0, target, 0, computation, three[0], three[1], three[2], -1, 0);
    }

    static MicroOp act(Computation computation, int... inputs) {
        return compute(DISCARD, computation, inputs);
    }

    MicroOp when(int guardSlot, int wantedBit) {
        return new MicroOp(guardSlot, wantedBit, target, delay, computation, a, b, c, mask, constant);
    }

    MicroOp to(int newTarget, long targetMask, int newDelay) {
        return new MicroOp(
                guard, wanted, newTarget, newDelay, computation, a, b, c, mask & targetMask, constant & targetMask);
    }

    boolean isGuarded() {
        return guard != ZERO || wanted != 0;
    }
}
