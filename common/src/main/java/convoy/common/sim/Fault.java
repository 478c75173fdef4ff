package convoy.common.sim;

import convoy.common.program.Move;
import convoy.common.program.Terminal;
import org.jspecify.annotations.Nullable;

/** A runtime error of the simulated program. The simulator adds where and when it happened. */
public final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The function unit whose operation failed, where that is known. */
    private @Nullable String unit;

    public Fault(String message) {
        super(message);
    }

    /** Makes a computation's faults name its unit. */
    static Computation blaming(String unit, Computation computation) {
        return (a, b, c) -> {
            try {
                return computation.apply(a, b, c);
            } catch (Fault fault) {
                fault.unit = unit;
                throw fault;
            }
        };
    }

    /** Whether the move may be the cause: the trigger of the failed operation, or any if that is not known. */
    boolean mayComeFrom(Move move) {
        return unit == null
                || (move.destination() instanceof Terminal.UnitPort port
                        && port.unit().equals(unit)
                        && port.operation() != null);
    }
}
