package convoy.ops.cli.cluster;

import picocli.CommandLine.Command;

/** {@code convoy cluster}. */
@Command(
        name = "cluster",
        description = "Starts a cluster on this host, or prepares an existing Kafka for one.",
        subcommands = {ClusterUpCommand.class, ClusterInitCommand.class})
public final class ClusterCommand extends BaseCommand {
    @Override
    public Integer call() {
        throw wrong("name a command: up or init");
    }
}
