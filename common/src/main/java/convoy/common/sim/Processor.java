package convoy.common.sim;

import java.util.Arrays;

/** Everything that changes from cycle to cycle, apart from memories. Translated code uses the fields directly. */
final class Processor {
    static final long NEVER = Long.MAX_VALUE;

    long[] slots = new long[0];
    /** The cycles completed, which is also the number of the current one. */
    long cycle;
    /** The address of the current instruction. */
    int pc;
    /** The next cycle at whose end a jump or a hardware loop takes effect. */
    long transferCycle = NEVER;
    /** The address of the latest jump or call that was taken. */
    int jumpOrigin;

    private final int delaySlots;
    private long jumpCycle = NEVER;
    private long jumpTarget;
    private long loopCycle = NEVER;
    private long loopLength;
    private long loopRepeats;

    // Values in flight wait on a wheel, as pairs of slot and value, in the bucket of the cycle where they land.
    private long[][] buckets = new long[0][];
    private int[] bucketSizes = new int[0];
    /** How many values are on the wheel. In translated code there is mostly none. */
    private int waiting;

    Processor(int delaySlots) {
        this.delaySlots = delaySlots;
    }

    void reset(int slotCount, int longestDelay) {
        slots = new long[slotCount];
        int size = 2 * Integer.highestOneBit(longestDelay + 1);
        buckets = new long[size][8];
        bucketSizes = new int[size];
    }

    /** The reference semantics of a cycle, which translated code must match. */
    void interpret(MicroOp[] steps) {
        long[] values = slots;
        for (MicroOp step : steps) {
            if ((values[step.guard()] & 1) == step.wanted()) {
                Computation computation = step.computation();
                long value = values[step.a()];
                if (computation != null) {
                    value = computation.apply(value, values[step.b()], values[step.c()]);
                }
                value = (value & step.mask()) | step.constant();
                if (step.delay() == 0) {
                    values[step.target()] = value;
                } else {
                    send(value, step.target(), step.delay());
                }
            }
        }
        land();
    }

    void send(long value, int slot, int delay) {
        int bucket = ((int) cycle + delay) & (bucketSizes.length - 1);
        int size = bucketSizes[bucket];
        if (size == buckets[bucket].length) {
            buckets[bucket] = Arrays.copyOf(buckets[bucket], 2 * size);
        }
        buckets[bucket][size] = slot;
        buckets[bucket][size + 1] = value;
        bucketSizes[bucket] = size + 2;
        waiting++;
    }

    /** Delivers what is due at the end of this cycle. */
    void land() {
        if (waiting != 0) {
            empty((int) cycle & (bucketSizes.length - 1));
        }
    }

    private void empty(int bucket) {
        long[] pairs = buckets[bucket];
        for (int i = 0; i < bucketSizes[bucket]; i += 2) {
            slots[(int) pairs[i]] = pairs[i + 1];
        }
        waiting -= bucketSizes[bucket] / 2;
        bucketSizes[bucket] = 0;
    }

    boolean isJumpPending() {
        return jumpCycle != NEVER;
    }

    long jump(long target) {
        if (jumpCycle != NEVER) {
            throw new Fault("a jump or call is taken in the delay slots of another");
        }
        jumpTarget = target;
        jumpOrigin = pc;
        jumpCycle = cycle + delaySlots;
        transferCycle = Math.min(jumpCycle, loopCycle);
        return 0;
    }

    long startLoop(long iterations, long length) {
        if (iterations == 0 || length == 0 || loopCycle != NEVER) {
            throw new Fault(
                    loopCycle != NEVER
                            ? "a hardware loop is already running"
                            : "a hardware loop has no iterations or no instructions");
        }
        loopRepeats = iterations - 1;
        loopLength = length;
        loopCycle = loopRepeats == 0 ? NEVER : cycle + delaySlots + length;
        transferCycle = Math.min(jumpCycle, loopCycle);
        return 0;
    }

    /** The target of a jump that takes effect in this cycle, outside any hardware loop; otherwise -1. */
    long plainJumpTarget() {
        return cycle == jumpCycle && loopCycle == NEVER ? jumpTarget : -1;
    }

    /** Does what {@link #transfer} would for such a jump. */
    void endJump() {
        jumpCycle = NEVER;
        transferCycle = NEVER;
    }

    /** The address of the next instruction, given that this is the transfer cycle. */
    long transfer() {
        long next = pc + 1L;
        if (cycle == jumpCycle) {
            next = jumpTarget;
            jumpCycle = NEVER;
        }
        if (cycle == loopCycle) {
            next -= loopLength;
            loopCycle = --loopRepeats == 0 ? NEVER : cycle + loopLength;
        }
        transferCycle = Math.min(jumpCycle, loopCycle);
        return next;
    }
}
