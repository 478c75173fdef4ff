package convoy.common.job;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a job ended: with a TPEF file, or with at least one error among the diagnostics. */
public record JobResult(byte @Nullable [] tpef, List<Diagnostic> diagnostics, Statistics statistics) {
    /** Counts of partitions, and CPU seconds by step. */
    public record Statistics(
            int partitions, int compiled, int cached, double link, double split, double codegen, double reassemble) {}
}
