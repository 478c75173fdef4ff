package convoy.common.debug;

import convoy.common.program.Move;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the code of a procedure relates to its source.
 *
 * @param frame null for code without lines, and for optimized code, whose lines are mixed and whose locals have no fixed place
 */
public record DebugProcedure(
        String symbol, boolean optimized, @Nullable Frame frame, Accesses accesses) {
    /**
     * Of unoptimized code. The frame's base lies {@code size} below the stack pointer on entry, rounded down to the
     * alignment.
     *
     * @param rows by ascending offset, and in the source's order at one offset
     */
    public record Frame(long size, int alignment, List<Slot> slots, List<Row> rows) {}

    /**
     * Where a local lies.
     *
     * @param local its position among the {@link Declarations#locals}
     * @param inlinedAt the call whose copy of the local this is, if its function was inlined
     * @param offset from the frame's base
     * @param indirections how many pointers lead from there to the value
     */
    public record Slot(int local, Move.@Nullable SourceLine inlinedAt, long offset, int indirections) {}

    /**
     * Before the instruction at the offset, all that precedes the line has had its effect on memory, and nothing of the
     * line itself has. The row holds up to the next.
     *
     * @param line null in the prologue and in other code that belongs to no line
     */
    public record Row(int offset, Move.@Nullable SourceLine line, Kind kind) {
        public enum Kind {
            /** The line begins. A breakpoint stops here. */
            ENTRY,
            /** Code of a line that has begun before, such as the increment of a {@code for}. A step stops here. */
            RETURN,
            /** Nothing stops here. */
            PASSAGE
        }
    }

    /**
     * The variables that the code names, by their symbols. From these follows which of them an optimized procedure may be
     * holding in registers.
     *
     * @param exposed those whose addresses it uses for more than to load and store
     * @param throughPointers whether it also stores to places that it does not name
     */
    public record Accesses(List<String> read, List<String> written, List<String> exposed, boolean throughPointers) {}
}
