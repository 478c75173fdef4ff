package convoy.common.sim;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses how far a block reaches from its first address. The {@link BlockWriter} makes the code. */
final class Translator {
    static final int MAX_CYCLES = 64;
    /** Blocks near this size are still inlined whole and compiled quickly. */
    private static final int PREFERRED_STEPS = 100;
    /** The JVM never compiles a method of more than 8,000 bytes. */
    private static final int MAX_STEPS = 200;

    private final Processor processor;
    private final MicroOp[][] code;
    private final boolean[] exits;
    private final int delaySlots;
    private final int longestDelay;
    /** Instructions that may start a transfer, and those that certainly do. */
    private final BitSet mayJump = new BitSet();

    private final BitSet alwaysJumps = new BitSet();
    private boolean hasHardwareLoops;

    Translator(Environment environment, MicroOp[][] code, boolean[] exits, int longestDelay) {
        this.processor = environment.processor();
        this.code = code;
        this.exits = exits;
        this.delaySlots = environment.control().delaySlots();
        this.longestDelay = longestDelay;
        for (int address = 0; address < code.length; address++) {
            for (MicroOp step : code[address]) {
                if (step.computation() instanceof ControlOperations.Transfer transfer) {
                    mayJump.set(address);
                    hasHardwareLoops |= transfer.kind() == ControlOperations.Kind.LOOP;
                    if (transfer.kind() == ControlOperations.Kind.JUMP && !step.isGuarded()) {
                        alwaysJumps.set(address);
                    }
                }
            }
        }
    }

    /** Null if the first instruction alone is too large for a block. */
    Engine.@Nullable Block translate(int start) {
        List<MicroOp[]> cycles = new ArrayList<>();
        BitSet mayLeave = new BitSet();
        int steps = 0;
        int lastDelaySlot = -1;
        for (int address = start; address < code.length && cycles.size() < MAX_CYCLES; address++) {
            steps += code[address].length + 1;
            if (steps > (address > lastDelaySlot && address > start ? PREFERRED_STEPS : MAX_STEPS)) {
                break;
            }
            lastDelaySlot = mayJump.get(address) ? address + delaySlots : lastDelaySlot;
            int jump = address - delaySlots;
            mayLeave.set(cycles.size(), hasHardwareLoops || (jump >= start && mayJump.get(jump)));
            cycles.add(code[address]);
            if (exits[address] || (jump >= start && alwaysJumps.get(jump))) {
                break;
            }
        }
        return cycles.isEmpty() ? null : new BlockWriter(processor, start, cycles, mayLeave, longestDelay).define();
    }
}
