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

    /** The instruction to blame, if that is not the current one. */
    private final @Nullable Integer address;

    public Fault(String message) {
        this(message, null, null);
    }

    private Fault(String message, @Nullable Predicate<String> operations, @Nullable Integer address) {
        super(message);
        this.operations = operations;
        this.address = address;
    }

    static Fault ofMemory(String message) {
        return new Fault(message, name -> MemoryOperation.named(name) != null, null);
    }

    static Fault ofStore(String message) {
        return new Fault(
                message,
                name -> Stream.ofNullable(MemoryOperation.named(name)).anyMatch(MemoryOperation::stores),
                null);
    }

    static Fault ofDivision(String message) {
        return new Fault(message, name -> Stream.of("div", "mod", "rem").anyMatch(name::startsWith), null);
    }

    /** An error that shows only after the call or jump at an address. */
    static Fault ofCall(String message, int address) {
        return new Fault(message, name -> name.startsWith("call") || name.startsWith("jump"), address);
    }

    int address(int current) {
        return address == null ? current : address;
    }

    /** Whether the move triggers an operation that fails in this way. */
    boolean pointsTo(Move move) {
        return operations != null
                && move.destination() instanceof Terminal.UnitPort port
                && port.operation() != null
                && operations.test(port.operation());
    }
}
