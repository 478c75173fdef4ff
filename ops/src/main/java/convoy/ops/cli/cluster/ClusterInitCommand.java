package convoy.ops.cli.cluster;

import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.TopicLayout;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code convoy cluster init}. */
@Command(
        name = "init",
        description = "Creates Convoy's topics in an existing Kafka, unless they are there, or adds shards.",
        footerHeading = "%nExample:%n",
        footer = "  convoy cluster init --cluster kafka1:9092,kafka2:9092 --shards 4")
public final class ClusterInitCommand extends ConnectingCommand {
    @Mixin
    private final LayoutOptions options = new LayoutOptions();

    @Option(
            names = "--replicas",
            paramLabel = "N",
            description = "Copies of each record; can be raised later (default: 3, or the number of brokers if fewer).")
    private int replicas;

    @Override
    public Integer call() {
        TopicLayout layout = options.layout(inRange("--replicas", replicas, 0, Short.MAX_VALUE), this);
        try (Kafka kafka = Kafka.connect(kafka(), layout)) {
            kafka.repair(layout);
            if (commandLine().getParseResult().hasMatchedOption("--shards")) {
                kafka.growth().growTo(layout.shards());
            }
            print("the topics exist; shards: " + kafka.shards());
        }
        return 0;
    }
}
