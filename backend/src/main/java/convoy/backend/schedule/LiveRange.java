package convoy.backend.schedule;

import static java.util.Objects.requireNonNull;

import convoy.backend.flow.Value;
import convoy.backend.plugin.Bank;
import org.jspecify.annotations.Nullable;

/** A value's stay in one location: it can be read there from cycle {@code from} to cycle {@code to}. */
final class LiveRange {
    final int id;

    /** Null if the location is merely unusable. */
    final @Nullable Value value;

    final int location;
    final Bank bank;
    final int from;

    /** The move that brings the value, if one does. */
    final @Nullable Transport writer;

    /** The value's live range that was made before this one. */
    final @Nullable LiveRange older;

    int to;

    /** How many things depend on it; negative once it has been taken back. */
    int readers;

    LiveRange(
            int id,
            @Nullable Value value,
            int location,
            Bank bank,
            int from,
            @Nullable Transport writer,
            @Nullable LiveRange older) {
        this.id = id;
        this.value = value;
        this.location = location;
        this.bank = bank;
        this.from = from;
        this.to = from - 1;
        this.writer = writer;
        this.older = older;
    }

    /** Set for a value that stands in its location in a pipelined loop: the first and last cycle for its replacement. */
    long @Nullable [] window;

    /** Whether a standing value is replaced in each iteration. */
    boolean changes;

    int firstWrite() {
        return (int) requireNonNull(window)[0];
    }

    int lastWrite() {
        return (int) requireNonNull(window)[1];
    }

    Value value() {
        return requireNonNull(value);
    }
}
