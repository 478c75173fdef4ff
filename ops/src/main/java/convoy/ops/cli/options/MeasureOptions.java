package convoy.ops.cli.options;

import convoy.common.sim.Measure;
import convoy.ops.cli.console.CommandPart;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that narrow a run's figures to one function or range of lines. */
public final class MeasureOptions extends CommandPart {
    public static final String FUNCTION_HELP =
            "Count only the cycles within this function, which is then never inlined, or within the lines FILE:FIRST-LAST.";
    public static final String CALLS_HELP = "End the run when N calls of the measured function have returned.";

    @Option(names = "--measure", paramLabel = "FUNCTION", description = FUNCTION_HELP)
    private @Nullable String function;

    @Option(names = "--calls", paramLabel = "N", description = CALLS_HELP)
    private @Nullable Long calls;

    /** Null if the whole run counts. */
    public @Nullable Measure measure() {
        if (calls != null && (function == null || calls < 1)) {
            throw wrong("--calls goes with --measure, and must be at least 1");
        }
        if (function != null && function.isBlank()) {
            throw wrong("--measure needs the name of a function");
        }
        Measure measure = function == null ? null : new Measure(function, calls == null ? 0 : calls);
        if (calls != null && measure != null && measure.isOfLines()) {
            throw wrong("--calls counts the calls of a function, so it does not go with lines");
        }
        return measure;
    }
}
