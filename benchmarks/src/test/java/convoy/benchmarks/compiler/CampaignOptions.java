package convoy.benchmarks.compiler;

import convoy.common.Threads;
import convoy.common.store.DiskCache;
import convoy.ops.testing.TargetRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** What the campaigns that compile and simulate C programs have in common. */
final class CampaignOptions {
    interface Case<T> {
        void run(T input) throws IOException, InterruptedException;
    }

    @Option(names = "--machines", arity = "1..*", paramLabel = "M.adf", description = "Default: the example machines.")
    List<Path> machines = Stream.of("dsp", "wide", "minimal")
            .map(TargetRunner::exampleMachine)
            .toList();

    @Option(names = "--work", paramLabel = "DIR", description = "Keep generated programs and native results here.")
    Path work = DiskCache.defaultDirectory().resolveSibling("convoy-campaigns");

    @Option(names = "-j", paramLabel = "THREADS", description = "Run this many cases at once (default: all cores).")
    int threads = Runtime.getRuntime().availableProcessors();

    @Option(names = "--pgo", description = "Compile each program for the profile of its own run.")
    boolean pgo;

    List<Path> machines() {
        return machines;
    }

    Path work() throws IOException {
        return Files.createDirectories(work.toAbsolutePath());
    }

    TargetRunner newRunner() throws IOException {
        return new TargetRunner(work().resolve("cache"), threads, pgo);
    }

    <T> void forEach(List<T> inputs, Case<T> action) throws InterruptedException {
        ExecutorService pool = Threads.pool("campaign", threads);
        try {
            List<Future<?>> running = new ArrayList<>();
            for (T input : inputs) {
                running.add(pool.submit(() -> {
                    action.run(input);
                    return null;
                }));
            }
            for (Future<?> each : running) {
                Threads.await(each);
            }
        } finally {
            Threads.stop(pool);
        }
    }
}
