package convoy.common.program;

import convoy.common.machine.Guard;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One transport.
 *
 * @param bus the bus's position in the machine, from 0
 * @param isReturn marks a jump that returns from its procedure
 */
public record Move(
        int bus,
        @Nullable Guard guard,
        Terminal source,
        Terminal destination,
        boolean isReturn,
        @Nullable SourceLine line) {

    /**
     * Where in the source something comes from.
     *
     * @param function the source's name for the function that has the line; empty if only the line is known
     * @param scope the number of the innermost lexical block in its object's debug information, or 0
     * @param inlinedAt the call that the function was inlined at, if it was
     * @param symbol the function's mangled name, which tells overloads apart; empty in C
     */
    public record SourceLine(
            String file,
            int line,
            String function,
            int scope,
            @Nullable SourceLine inlinedAt,
            String symbol) {
        /** The most frames that a line has. Of a longer chain, the innermost and the outermost are kept. */
        public static final int MAX_FRAMES = 64;

        public SourceLine(String file, int line) {
            this(file, line, "", 0, null);
        }

        /** In a function whose name is not mangled. */
        public SourceLine(String file, int line, String function, int scope, @Nullable SourceLine inlinedAt) {
            this(file, line, function, scope, inlinedAt, "");
        }

        /** This line and then the calls that it was inlined at. The last lies in the procedure itself. */
        public List<SourceLine> frames() {
            List<SourceLine> frames = new ArrayList<>();
            for (SourceLine frame = this; frame != null; frame = frame.inlinedAt) {
                frames.add(frame);
            }
            return frames;
        }
    }

    public Move(int bus, @Nullable Guard guard, Terminal source, Terminal destination) {
        this(bus, guard, source, destination, false, null);
    }

    /** The operation that the destination names, if it names one. */
    public Optional<String> operation() {
        return destination instanceof Terminal.UnitPort port ? Optional.ofNullable(port.operation()) : Optional.empty();
    }

    public Move withLine(@Nullable SourceLine newLine) {
        return new Move(bus, guard, source, destination, isReturn, newLine);
    }
}
