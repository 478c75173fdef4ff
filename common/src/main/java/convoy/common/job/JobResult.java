package convoy.common.job;

import convoy.common.ConvoyException;
import convoy.common.measure.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a job ended: with a TPEF file or native objects, or with at least one error among the diagnostics.
 *
 * @param map lists where each procedure and variable went, if the job asked for that; otherwise empty
 * @param objects an ELF object for each partition, if the target is native
 * @param temporaries each partition's IR, if the job asked for that, even if it failed
 * @param run how the program ran, if the job asked for that and a worker could tell
 */
public record JobResult(
        byte @Nullable [] tpef,
        List<Diagnostic> diagnostics,
        Statistics statistics,
        String map,
        List<byte[]> objects,
        List<PartitionIr> temporaries,
        @Nullable Outcome run) {
    public static JobResult ofProgram(byte[] tpef, List<Diagnostic> diagnostics, Statistics statistics, String map) {
        return new JobResult(tpef, diagnostics, statistics, map, List.of(), List.of(), null);
    }

    public static JobResult ofObjects(List<byte[]> objects, List<Diagnostic> diagnostics, Statistics statistics) {
        return new JobResult(null, diagnostics, statistics, "", objects, List.of(), null);
    }

    public static JobResult failure(List<Diagnostic> diagnostics) {
        return ofObjects(List.of(), diagnostics, new Statistics(0, 0, 0, 0, 0, 0, 0, 0, 0));
    }

    public boolean succeeded() {
        return tpef != null || !objects.isEmpty();
    }

    /** Throws the errors if the job failed. */
    public JobResult orThrow() {
        if (!succeeded()) {
            throw Diagnostic.failure(diagnostics);
        }
        return this;
    }

    /** The TPEF file. Throws the errors if there is none. */
    public byte[] program() {
        orThrow();
        if (tpef == null) {
            throw new ConvoyException("the job made native objects, not a TPEF program");
        }
        return tpef;
    }

    public JobResult withDiagnostics(List<Diagnostic> others) {
        return new JobResult(tpef, others, statistics, map, objects, temporaries, run);
    }

    public JobResult withTemporaries(List<PartitionIr> others) {
        return new JobResult(tpef, diagnostics, statistics, map, objects, others, run);
    }

    public JobResult withRun(@Nullable Outcome other) {
        return new JobResult(tpef, diagnostics, statistics, map, objects, temporaries, other);
    }

    /** A partition as bitcode, before and after LLVM's passes; the latter is null if they failed. */
    public record PartitionIr(byte[] split, byte @Nullable [] optimized) {}

    /**
     * Counts of the program's own partitions, CPU seconds by step, and counts of the C library's partitions.
     *
     * @param criticalPath the seconds that those steps would take with unlimited workers; 0 unless the job asked for it
     */
    public record Statistics(
            int partitions,
            int compiled,
            int cached,
            double link,
            double split,
            double codegen,
            double reassemble,
            int libraryCompiled,
            int libraryCached,
            double criticalPath) {
        public Statistics(
                int partitions,
                int compiled,
                int cached,
                double link,
                double split,
                double codegen,
                double reassemble,
                int libraryCompiled,
                int libraryCached) {
            this(partitions, compiled, cached, link, split, codegen, reassemble, libraryCompiled, libraryCached, 0);
        }
    }
}
