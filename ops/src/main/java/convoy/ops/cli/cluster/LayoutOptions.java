package convoy.ops.cli.cluster;

import convoy.cluster.kafka.TopicLayout;
import picocli.CommandLine.Option;

/** How the topics are made, if they do not exist yet. */
final class LayoutOptions {
    @Option(
            names = "--shards",
            paramLabel = "N",
            description = "Queues of jobs, each with its own leader; 'cluster init' can add more (default: 1).")
    private int shards = TopicLayout.DEFAULT.shards();

    @Option(
            names = "--shared-cache-size",
            paramLabel = "MiB",
            description = "The limit of the cache in Kafka (default: 10240).")
    private int cacheSize = (int) (TopicLayout.DEFAULT.cacheBytes() >> 20);

    TopicLayout layout(int replicas, BaseCommand command) {
        return new TopicLayout(
                command.inRange("--shards", shards, 1, TopicLayout.MAX_SHARDS),
                replicas,
                (long) command.inRange("--shared-cache-size", cacheSize, 16, Integer.MAX_VALUE) << 20);
    }
}
