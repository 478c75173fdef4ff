package convoy.common.sim;

import java.util.Set;

/**
 * Simulates custom operations that a data-flow graph cannot describe, such as those with state. Implementations are
 * found by {@link java.util.ServiceLoader}. Each function unit gets an instance of its own for each run, so the
 * operations of one behaviour share its fields as their state.
 */
public interface OperationBehaviour {
    /** The lower-case names of the operations. */
    Set<String> operations();

    /**
     * Runs an operation in its trigger cycle. Throw a {@link Fault} to stop the simulation with a runtime error.
     *
     * @param inputs the contents of the input ports, zero-extended
     * @param outputs to be filled in; they reach their ports after the machine's latencies
     */
    void trigger(String operation, long[] inputs, long[] outputs, Context context);

    /** What an operation can reach besides its operands. Memory is that of the unit, in the machine's byte order. */
    interface Context {
        /** The number of cycles before this one. */
        long cycle();

        /** Reads addressable units, of at most 64 bits together, as an unsigned number. */
        long load(long address, int units);

        /** Takes effect at the end of the cycle. */
        void store(long address, int units, long value);
    }
}
