package convoy.ops.cli.cluster;

import convoy.common.store.DiskCache;
import convoy.ops.embedded.Loopback;
import convoy.ops.service.Services;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that runs one service against an existing Kafka and ZooKeeper. */
abstract class ServiceCommand extends ConnectingCommand {
    private static final Pattern HTTP = Pattern.compile("(?:(.+):)?(\\d{1,5})");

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

    @Option(
            names = "--http",
            paramLabel = "[HOST:]PORT",
            description = "Serve /metrics, /health and /ready here; the default host is loopback.")
    private @Nullable String http;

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

    abstract void start(Services services) throws InterruptedException;

    @Override
    public Integer call() throws InterruptedException {
        try (Foreground foreground = new Foreground()) {
            Services services = foreground.services(
                    kafka(), kafkaOptions.endpoint(zooKeeper, zooKeeperSettings, command()), httpAddress());
            services.startWithin(startTimeout, () -> start(services));
            return foreground.run(services, () -> print("ready"));
        }
    }

    private @Nullable InetSocketAddress httpAddress() {
        if (http == null) {
            return null;
        }
        Matcher parts = HTTP.matcher(http);
        if (!parts.matches()) {
            throw wrong("--http needs PORT or HOST:PORT, not '" + http + "'");
        }
        return new InetSocketAddress(
                Objects.requireNonNullElse(parts.group(1), Loopback.HOST),
                inRange("--http", Integer.parseInt(parts.group(2)), 1, 65535));
    }
}
