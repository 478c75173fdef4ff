package convoy.common.debug;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the sources of one object declare.
 *
 * @param scopes the scope that a line or a local names by the number {@code n} is at position {@code n - 1}
 */
public record Declarations(List<SourceType> types, List<Scope> scopes, List<Local> locals, List<Global> globals) {
    /**
     * The body of a function, or a lexical block.
     *
     * @param parent 0 for a body
     * @param line where it opens
     * @param unit the file that was compiled, which tells whose {@code static} variables it sees
     */
    public record Scope(int parent, int line, String unit) {}

    /** A parameter or an automatic variable. */
    public record Local(String name, int type, int scope, int line) {}

    /**
     * A variable that lasts as long as the program.
     *
     * @param function the function that declares it; otherwise empty
     * @param external whether other units see it
     * @param symbol the datum that holds it whole and as its type says; empty if the optimizer has left none
     * @param constant its bits, if it has no datum but one value for good
     */
    public record Global(
            String name,
            int type,
            String unit,
            String function,
            int line,
            boolean external,
            String symbol,
            @Nullable Long constant) {}
}
