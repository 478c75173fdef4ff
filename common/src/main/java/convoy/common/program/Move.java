package convoy.common.program;

import convoy.common.machine.Guard;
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

    public record SourceLine(String file, int line) {}

    public Move(int bus, @Nullable Guard guard, Terminal source, Terminal destination) {
        this(bus, guard, source, destination, false, null);
    }
}
