package convoy.ops.cli.cluster;

import convoy.common.BuildId;
import convoy.common.cluster.message.Pool;
import convoy.common.store.DiskCache;
import convoy.ops.service.Services;
import convoy.worker.service.WorkerSettings;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What both {@code worker} and {@code cluster up} may choose for a worker. */
final class WorkerOptions {
    static final int MIN_MEMORY = 16;
    static final int MAX_MEMORY = 1 << 20;
    private static final int MAX_SLOTS = 1024;

    @Option(
            names = "--slots",
            paramLabel = "N",
            description = "Tasks that a worker runs at once (default: one a core).")
    private @Nullable Integer slots;

    @Option(
            names = "--memory",
            paramLabel = "MiB",
            description = "The heap of each slot, which is the worker's memory class (default: 2048).")
    private int memory = WorkerSettings.DEFAULT_MEMORY_MIB;

    @Option(
            names = "--task-timeout",
            paramLabel = "TIME",
            converter = DurationConverter.class,
            description = "Count a task that takes longer as crashed (default: 1h).")
    private Duration timeout = Duration.ofHours(1);

    @Option(
            names = "--cache-size",
            paramLabel = "MiB",
            description = "The limit of the worker's cache on disk (default: as 'convoy cache' shows).")
    private @Nullable Integer cacheSize;

    /** {@code workers} is how many share this host's cores. */
    void addTo(Services services, Path cacheDirectory, int workers, BaseCommand command) throws InterruptedException {
        int count = slots != null ? slots : Math.max(1, Runtime.getRuntime().availableProcessors() / workers);
        Pool pool = new Pool(BuildId.current().hex(), command.inRange("--memory", memory, MIN_MEMORY, MAX_MEMORY));
        services.addWorker(
                cacheSize == null
                        ? new DiskCache(cacheDirectory)
                        : new DiskCache(
                                cacheDirectory,
                                (long) command.inRange("--cache-size", cacheSize, 1, Integer.MAX_VALUE) << 20),
                Services.isolatedCompiler(pool),
                new WorkerSettings(pool, command.inRange("--slots", count, 1, MAX_SLOTS), timeout));
    }
}
