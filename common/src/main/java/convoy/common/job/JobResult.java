package convoy.common.job;

import convoy.common.ConvoyException;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How a job ended: with a TPEF file, or with at least one error among the diagnostics.
 *
 * @param map lists where each procedure and variable went, if the job asked for that; otherwise empty
 */
public record JobResult(byte @Nullable [] tpef, List<Diagnostic> diagnostics, Statistics statistics, String map) {
    public JobResult(byte @Nullable [] tpef, List<Diagnostic> diagnostics, Statistics statistics) {
        this(tpef, diagnostics, statistics, "");
    }

    public static JobResult failure(List<Diagnostic> diagnostics) {
        return new JobResult(null, diagnostics, new Statistics(0, 0, 0, 0, 0, 0, 0));
    }

    /** The TPEF file. Throws the errors if there is none. */
    public byte[] program() {
        if (tpef == null) {
            throw new ConvoyException(diagnostics.stream()
                    .filter(Diagnostic::isError)
                    .map(Diagnostic::message)
                    .collect(Collectors.joining("\n")));
        }
        return tpef;
    }

    /** Counts of the program's own partitions, CPU seconds by step, and counts of the C library's partitions. */
    public record Statistics(
            int partitions,
            int compiled,
            int cached,
            double link,
            double split,
            double codegen,
            double reassemble,
            int libraryCompiled,
            int libraryCached) {
        public Statistics(
                int partitions,
                int compiled,
                int cached,
                double link,
                double split,
                double codegen,
                double reassemble) {
            this(partitions, compiled, cached, link, split, codegen, reassemble, 0, 0);
        }
    }
}
