package convoy.ops.cli.cluster;

import convoy.common.store.DiskCache;
import convoy.ops.dashboard.AccessControl;
import convoy.ops.service.Services;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that runs one service against an existing Kafka and ZooKeeper. */
abstract class ServiceCommand extends ConnectingCommand {

    @Option(
            names = "--zookeeper",
            required = true,
            paramLabel = "HOST:PORT",
            description = "A ZooKeeper server, or several with commas between them.")
    private String zooKeeper = "";

    @Option(
            names = "--zookeeper-config",
            paramLabel = "FILE",
            description = "ZooKeeper client properties, for TLS and SASL.")
    private @Nullable Path zooKeeperSettings;

    @Mixin
    private final HttpOptions http = new HttpOptions();

    @Option(
            names = "--cache-dir",
            paramLabel = "DIR",
            description = "A worker's cache (default: ~/.cache/convoy); a coordinator keeps none.")
    Path cacheDirectory = DiskCache.defaultDirectory();

    @Option(
            names = "--start-timeout",
            paramLabel = "TIME",
            converter = DurationConverter.class,
            description = "How long to keep trying to reach Kafka and ZooKeeper at the start (default: 5m).")
    private Duration startTimeout = Duration.ofMinutes(5);

    /** Null for a service that has no dashboard. */
    abstract @Nullable AccessControl dashboardAccess(InetSocketAddress address);

    abstract void start(Services services) throws InterruptedException;

    @Override
    public Integer call() throws InterruptedException {
        try (Foreground foreground = new Foreground()) {
            Services services =
                    foreground.services(kafka(), kafkaOptions.endpoint(zooKeeper, zooKeeperSettings, command()));
            http.address(this).ifPresent(address -> foreground.serve(services, address, dashboardAccess(address)));
            services.startWithin(startTimeout, () -> start(services));
            return foreground.run(services, () -> print("ready"));
        }
    }
}
