package convoy.ops.cli.cluster;

import convoy.common.cluster.kafka.Layout;
import picocli.CommandLine.Option;

/** How the topics are made, if they do not exist yet. */
final class LayoutOptions {
    @Option(
            names = "--shards",
            paramLabel = "N",
            description = "Queues of jobs, each with its own leader; fixed from then on (default: 1).")
    private int shards = Layout.DEFAULT.shards();

    @Option(
            names = "--shared-cache-size",
            paramLabel = "MiB",
            description = "The limit of the cache in Kafka (default: 10240).")
    private int cacheSize = (int) (Layout.DEFAULT.cacheBytes() >> 20);

    Layout layout(int replicas, BaseCommand command) {
        return new Layout(
                command.inRange("--shards", shards, 1, Layout.MAX_SHARDS),
                replicas,
                (long) command.inRange("--shared-cache-size", cacheSize, 16, Integer.MAX_VALUE) << 20);
    }
}
