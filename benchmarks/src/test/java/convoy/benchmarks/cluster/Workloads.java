package convoy.benchmarks.cluster;

import convoy.common.ContentKey;
import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.common.job.LinkOptions;
import convoy.common.job.Progress;
import convoy.ops.compile.Compiler;
import convoy.ops.compile.Request;
import convoy.ops.testing.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Makes real jobs, and compiles them in this process for comparison. */
public final class Workloads implements AutoCloseable {
    private static final String SMALL = """
            int putchar(int);
            volatile unsigned seed = %du;
            __attribute__((noinline)) unsigned mix(unsigned x) { return (x ^ %du) + (x >> 3); }
            int main(void) { putchar('a' + (mix(seed) & 15)); return 0; }
            """;

    private final Lab lab;
    private final Path machine;
    private final Compiler compiler;

    public Workloads(Lab lab, Path machine) {
        this.lab = lab;
        this.machine = machine;
        compiler = new Compiler(lab.path("local-cache"), Runtime.getRuntime().availableProcessors());
    }

    /** A program of two functions that differs for each number. */
    public Job small(int number, int partitions) throws IOException, InterruptedException {
        return prepare(partitions, Files.writeString(lab.path("small.c"), SMALL.formatted(number, number * 7 + 1)));
    }

    /** A program from {@code large_program.py}. */
    public Job large(int files, int seed) throws IOException, InterruptedException {
        Path directory = lab.path("program-" + files + "-" + seed);
        Lab.run(
                "python3",
                Lab.ROOT.resolve("benchmarks/large_program.py").toString(),
                directory.toString(),
                "" + files,
                "" + seed);
        try (Stream<Path> written = Files.list(directory)) {
            return prepare(
                    0,
                    written.filter(file -> file.toString().endsWith(".c"))
                            .sorted()
                            .toArray(Path[]::new));
        }
    }

    public Job prepare(int partitions, Path... files) throws InterruptedException {
        return compiler.prepare(
                Request.of(machine, files).with(new LinkOptions(partitions)), warning -> {}, Progress.NONE);
    }

    public ContentKey compileHere(Job job) throws InterruptedException {
        return hashOf(compiler.run(job, Progress.NONE));
    }

    /** The hash of the program, which there must be. */
    public static ContentKey hashOf(JobResult result) {
        Lab.require(result.tpef() != null, "a job failed: " + result.diagnostics());
        return ContentKey.of(result.tpef());
    }

    @Override
    public void close() {
        compiler.close();
    }
}
