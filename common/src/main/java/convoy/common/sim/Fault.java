package convoy.common.sim;

import convoy.common.program.Move;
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

    /** How deep the call stack was at that instruction, if it has grown since. */
    private final int depth;

    public Fault(String message) {
        this(message, null);
    }

    private Fault(String message, @Nullable Predicate<String> operations) {
        this(message, operations, null, Integer.MAX_VALUE);
    }

    private Fault(String message, @Nullable Predicate<String> operations, @Nullable Integer address, int depth) {
        super(message);
        this.operations = operations;
        this.address = address;
        this.depth = depth;
    }

    static Fault ofMemory(String message) {
        return new Fault(message, name -> MemoryOperation.named(name) != null);
    }

    static Fault ofStore(String message) {
        return new Fault(
                message, name -> Stream.ofNullable(MemoryOperation.named(name)).anyMatch(MemoryOperation::stores));
    }

    static Fault ofDivision(String message) {
        return new Fault(message, name -> Stream.of("div", "mod", "rem").anyMatch(name::startsWith));
    }

    /** An error that shows only after the call or jump at an address. */
    static Fault ofCall(String message, int address, int depth) {
        return new Fault(message, name -> name.startsWith("call") || name.startsWith("jump"), address, depth);
    }

    int depth() {
        return depth;
    }

    int address(int current) {
        return address == null ? current : address;
    }

    /** Whether the move triggers an operation that fails in this way. */
    boolean pointsTo(Move move) {
        return operations != null && move.operation().filter(operations).isPresent();
    }
}
