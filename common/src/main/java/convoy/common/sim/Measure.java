package convoy.common.sim;

import convoy.common.ConvoyException;
import convoy.common.program.FunctionNames;
import convoy.common.program.Program;
import java.util.Optional;

/**
 * The part of a run that counts: the cycles within one function or range of lines, and all that it calls.
 *
 * @param function as {@link FunctionNames#means} reads it, or lines as {@code FILE:FIRST-LAST}. Overloads and namesakes
 *     count together
 * @param calls the run ends once so many calls have returned; 0 lets it run to its end
 */
public record Measure(String function, long calls) {
    public boolean covers(String symbol) {
        return FunctionNames.means(function, symbol);
    }

    public boolean isOfLines() {
        return lines().isPresent();
    }

    Optional<LineRange> lines() {
        return LineRange.parse(function);
    }

    /** Throws if the program has no code to measure. */
    public void requireIn(Program program) {
        if (lines().filter(lines -> !lines.hasCodeIn(program)).isPresent()) {
            throw refusal("the program has no code for these lines; check the file's name, and compile it with -g");
        }
        if (!isOfLines() && program.procedures().stream().noneMatch(procedure -> covers(procedure.name()))) {
            throw refusal("the program has no code of that name. Either no such function is called, or its calls were"
                    + " removed since nothing uses their results, or they were inlined, which 'cc --measure "
                    + function + "' prevents");
        }
    }

    ConvoyException refusal(String reason) {
        return new ConvoyException("cannot measure '" + function + "': " + reason);
    }
}
