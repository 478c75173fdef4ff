package convoy.ops.cli.cluster;

import convoy.common.BuildId;
import convoy.coordinator.service.CoordinatorSettings;
import convoy.ops.dashboard.AccessControl;
import convoy.ops.service.Services;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What both {@code coordinator} and {@code cluster up} may choose for a coordinator. */
final class CoordinatorOptions {
    @Option(
            names = "--retention",
            paramLabel = "TIME",
            converter = DurationConverter.class,
            description = "How long results are kept, such as 90s, 30m or 7d (default: 24h).")
    private Duration retention = Duration.ofDays(1);

    @Option(
            names = "--link-memory",
            paramLabel = "MiB",
            description = "The heap of the process that links (default: 2048).")
    private int memory = 2048;

    @Option(
            names = "--dashboard-token-file",
            paramLabel = "FILE",
            description = "Show the dashboard only for the token in this file; beyond loopback it needs one.")
    private @Nullable Path tokenFile;

    AccessControl dashboardAccess(InetSocketAddress address) {
        return AccessControl.of(address, tokenFile);
    }

    void addTo(Services services, BaseCommand command) throws InterruptedException {
        services.addCoordinator(
                Services.isolatedLinker(
                        command.inRange("--link-memory", memory, WorkerOptions.MIN_MEMORY, WorkerOptions.MAX_MEMORY)),
                CoordinatorSettings.of(BuildId.current().hex()).withRetention(retention));
    }
}
