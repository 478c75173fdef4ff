package convoy.ops.cli.cluster;

import convoy.ops.dashboard.AccessControl;
import convoy.ops.service.Services;
import java.net.InetSocketAddress;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code convoy coordinator}. */
@Command(
        name = "coordinator",
        description = "Runs a coordinator, which links jobs and hands their partitions to workers.",
        footerHeading = "%nExample:%n",
        footer = "  convoy coordinator --cluster localhost:9092 --zookeeper localhost:9093")
public final class CoordinatorCommand extends ServiceCommand {
    @Mixin
    private final CoordinatorOptions options = new CoordinatorOptions();

    @Override
    void start(Services services) throws InterruptedException {
        options.addTo(services, this);
    }

    @Override
    AccessControl dashboardAccess(InetSocketAddress address) {
        return options.dashboardAccess(address);
    }
}
