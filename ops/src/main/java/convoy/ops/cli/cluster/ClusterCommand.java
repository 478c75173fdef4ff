package convoy.ops.cli.cluster;

import picocli.CommandLine.Command;

/** {@code convoy cluster}. */
@Command(
        name = "cluster",
        description = "Starts a cluster on this host, prepares an existing Kafka for one, or checks one.",
        subcommands = {ClusterUpCommand.class, ClusterInitCommand.class, ClusterDoctorCommand.class})
public final class ClusterCommand extends BaseCommand {
    @Override
    public Integer call() {
        throw wrong("name a command: up, init or doctor");
    }
}
