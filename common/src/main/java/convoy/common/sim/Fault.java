package convoy.common.sim;

import convoy.common.program.Move;
import convoy.common.program.Terminal;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A runtime error of the simulated program. The simulator adds where and when it happened. */
public final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Which operations fail in this way, by name, if that is known. */
    private final transient @Nullable Predicate<String> operations;

    public Fault(String message) {
        this(message, null);
    }

    private Fault(String message, @Nullable Predicate<String> operations) {
        super(message);
        this.operations = operations;
    }

    static Fault ofMemory(String message) {
        return new Fault(message, name -> MemoryOperation.named(name) != null);
    }

    static Fault ofDivision(String message) {
        return new Fault(message, name -> Stream.of("div", "mod", "rem").anyMatch(name::startsWith));
    }

    /** Whether the move triggers an operation that fails in this way. */
    boolean pointsTo(Move move) {
        return operations != null
                && move.destination() instanceof Terminal.UnitPort port
                && port.operation() != null
                && operations.test(port.operation());
    }
}
