package convoy.ops.cli.cluster;

import convoy.ops.dashboard.AccessControl;
import convoy.ops.service.Services;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code convoy worker}. */
@Command(
        name = "worker",
        description = "Runs a worker, which compiles partitions. On SIGTERM it finishes those that it has.",
        footerHeading = "%nExample:%n",
        footer = "  convoy worker --cluster localhost:9092 --zookeeper localhost:9093 --slots 8")
public final class WorkerCommand extends ServiceCommand {
    @Mixin
    private final WorkerOptions options = new WorkerOptions();

    @Override
    void start(Services services) throws InterruptedException {
        options.addTo(services, cacheDirectory, 1, this);
    }

    @Override
    @Nullable
    AccessControl dashboardAccess(InetSocketAddress address) {
        return null;
    }
}
