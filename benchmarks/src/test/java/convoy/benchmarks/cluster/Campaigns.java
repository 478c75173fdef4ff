package convoy.benchmarks.cluster;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** What {@code benchmarks/cluster} runs. */
@Command(
        name = "benchmarks/cluster",
        mixinStandardHelpOptions = true,
        description = "Checks a claim about the cluster, with real processes on this machine.",
        subcommands = {
            Chaos.class,
            NetworkChaos.class,
            Failover.class,
            Restart.class,
            Scaling.class,
            DesignScaling.class,
            Overhead.class,
            Saturation.class,
            FleetGrowth.class,
            LaneRate.class,
            LongQueue.class,
            LargeInput.class
        })
public final class Campaigns {
    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Campaigns()).execute(arguments));
    }
}
