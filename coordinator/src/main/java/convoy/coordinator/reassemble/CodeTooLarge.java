package convoy.coordinator.reassemble;

import convoy.common.ConvoyException;
import convoy.common.job.Diagnostic;
import convoy.common.job.OptimizationLevel;
import java.io.Serial;

/** The program does not fit the instruction memory, or a function is longer than its branches reach. */
public final class CodeTooLarge extends ConvoyException {
    @Serial
    private static final long serialVersionUID = 1;

    private final String remedy;

    /** {@code remedy} is a change to the machine. */
    CodeTooLarge(String problem, String remedy) {
        super(problem);
        this.remedy = remedy;
    }

    /** The problem, with what is left to try after a compile at this level. */
    public Diagnostic diagnostic(OptimizationLevel level) {
        return Diagnostic.error(getMessage() + (level == OptimizationLevel.OS ? "; " : ". Try -Os, or ") + remedy);
    }
}
