package convoy.common.sim;

import convoy.common.ConvoyException;
import convoy.common.program.FunctionNames;
import convoy.common.program.Program;
import java.util.List;

/**
 * The part of a run that counts: the cycles within one function and all that it calls.
 *
 * @param function as {@link FunctionNames#means} reads it. Overloads and namesakes count together
 * @param calls the run ends once so many calls have returned; 0 lets it run to its end
 */
public record Measure(String function, long calls) {
    public boolean covers(String symbol) {
        return FunctionNames.means(function, symbol);
    }

    /** Throws if the program has none. */
    public List<Program.CodeLabel> proceduresIn(Program program) {
        List<Program.CodeLabel> found = program.procedures().stream()
                .filter(procedure -> covers(procedure.name()))
                .toList();
        if (found.isEmpty()) {
            throw refusal("the program has no code of that name. Either no such function is called, or its calls were"
                    + " removed since nothing uses their results, or they were inlined, which 'cc --measure "
                    + function + "' prevents");
        }
        return found;
    }

    ConvoyException refusal(String reason) {
        return new ConvoyException("cannot measure '" + function + "': " + reason);
    }
}
