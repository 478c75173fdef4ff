package convoy.ops.cli.cluster;

import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.TopicLayout;
import convoy.ops.dashboard.AccessControl;
import convoy.ops.embedded.EmbeddedServers;
import convoy.ops.embedded.Loopback;
import convoy.ops.service.Services;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code convoy cluster up}. */
@Command(
        name = "up",
        description = "Runs Kafka, ZooKeeper, coordinators and workers on the loopback address, until it is stopped.",
        footerHeading = "%nExample:%n",
        footer = {
            "  convoy cluster up --port 9092 --data cluster-data",
            "  convoy cc --cluster localhost:9092 -a dsp.adf *.c"
        })
public final class ClusterUpCommand extends BaseCommand {
    private static final int HTTP_OFFSET = 3;
    private static final int MAX_SERVICES = 64;

    @Option(
            names = "--port",
            required = true,
            paramLabel = "N",
            description = "Kafka's port. ZooKeeper gets N+1, Kafka's controller N+2, and the dashboard N+3.")
    private int port;

    @Option(
            names = "--data",
            required = true,
            paramLabel = "DIR",
            description = "Where jobs and caches are kept, also across restarts.")
    private Path data = Path.of("");

    @Option(names = "--coordinators", paramLabel = "N", description = "How many to run (default: 1).")
    private int coordinators = 1;

    @Option(names = "--workers", paramLabel = "N", description = "How many to run (default: 1).")
    private int workers = 1;

    @Option(
            names = "--cache-dir",
            paramLabel = "DIR",
            description = "Keep the workers' cache here (default: under --data).")
    private @Nullable Path cacheDirectory;

    @Mixin
    private final HttpOptions httpOptions = new HttpOptions();

    @Mixin
    private final LayoutOptions layoutOptions = new LayoutOptions();

    @Mixin
    private final CoordinatorOptions coordinatorOptions = new CoordinatorOptions();

    @Mixin
    private final WorkerOptions workerOptions = new WorkerOptions();

    @Override
    public Integer call() throws InterruptedException {
        inRange("--port", port, 1, 65535 - HTTP_OFFSET);
        inRange("--coordinators", coordinators, 0, MAX_SERVICES);
        inRange("--workers", workers, 0, MAX_SERVICES);
        TopicLayout layout = layoutOptions.layout(1, this);
        InetSocketAddress http = httpOptions.address(this).orElse(Loopback.socket(port + HTTP_OFFSET));
        AccessControl access = coordinatorOptions.dashboardAccess(http);
        try (Foreground foreground = new Foreground()) {
            EmbeddedServers servers = foreground.own(EmbeddedServers.start(data.toAbsolutePath(), port));
            Kafka.connect(servers.kafka(), layout).close();
            Services services = foreground.services(servers.kafka(), servers.zooKeeper());
            foreground.serve(services, http, access);
            for (int i = 0; i < coordinators; i++) {
                coordinatorOptions.addTo(services, this);
            }
            for (int i = 0; i < workers; i++) {
                workerOptions.addTo(
                        services, cacheDirectory != null ? cacheDirectory : data.resolve("cache"), workers, this);
            }
            services.awaitLeaders(Duration.ofSeconds(30));
            return foreground.run(
                    services,
                    () -> print("ready: --cluster " + servers.kafka() + " --zookeeper " + servers.zooKeeper()
                            + ", dashboard at " + url(http) + ", metrics at " + url(http) + "metrics"));
        }
    }

    private static String url(InetSocketAddress address) {
        String host = address.getAddress().getHostAddress();
        return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort() + "/";
    }
}
