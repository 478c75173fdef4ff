package convoy.ops.cli.explore;

import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.common.job.Progress;
import convoy.common.store.DiskCache;
import convoy.explore.measure.Bench;
import convoy.explore.measure.Workload;
import convoy.ops.cli.cluster.ClusterSession;
import convoy.ops.cli.console.Console;
import convoy.ops.compile.Compiler;
import convoy.ops.explore.CompilerToolchain;
import convoy.ops.explore.ProgramRequest;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A command's bench, with the compiler and the cluster behind it. */
final class Workshop implements AutoCloseable {
    private static final int MAX_WARNINGS = 50;

    private final Console console;
    private final @Nullable ClusterSession cluster;
    private final Compiler compiler;
    private final CompilerToolchain toolchain;
    private final Bench bench;
    private final int parallel;
    private final Set<Diagnostic> shown = new HashSet<>();

    Workshop(ProgramOptions options, int clusterJobs, Console console) {
        this.console = console;
        Path cacheDirectory = options.compile.cacheDirectory();
        int threads = options.compile.threadCount();
        cluster = options.cluster.open(cacheDirectory, threads);
        compiler = options.compile.newCompiler();
        toolchain = new CompilerToolchain(compiler, this::run, this::warn);
        bench = new Bench(toolchain, new DiskCache(cacheDirectory), threads, this::warn);
        parallel = cluster == null ? threads : clusterJobs;
    }

    Bench bench() {
        return bench;
    }

    List<Workload> workloads(List<ProgramRequest> programs) {
        return programs.stream().map(toolchain::workload).toList();
    }

    /** How many measurements at once keep the threads or the cluster busy. */
    int parallel() {
        return parallel;
    }

    private JobResult run(Job job) throws InterruptedException {
        return cluster == null ? compiler.run(job, Progress.NONE) : cluster.runQuietly(job, Progress.NONE, this::warn);
    }

    /** Most warnings are about the program, and would come again for every machine. */
    private synchronized void warn(Diagnostic warning) {
        if (shown.size() < MAX_WARNINGS && shown.add(warning)) {
            console.print(warning);
        }
    }

    @Override
    public void close() {
        try (cluster) {
            compiler.close();
        }
    }
}
