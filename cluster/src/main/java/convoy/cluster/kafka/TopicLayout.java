package convoy.cluster.kafka;

import convoy.common.ConvoyException;

/**
 * How a new installation's topics are made. It has no effect on topics that exist.
 *
 * @param replicas copies of each record, or 0 for three, or as many as there are brokers if fewer
 * @param cacheBytes about how much one copy of the cluster's cache may take
 */
public record TopicLayout(int shards, int replicas, long cacheBytes) {
    public static final TopicLayout DEFAULT = new TopicLayout(1, 0, 10L << 30);

    public static final int MAX_SHARDS = 1024;

    public TopicLayout {
        if (shards < 1 || shards > MAX_SHARDS) {
            throw new ConvoyException("a cluster has 1 to " + MAX_SHARDS + " shards, not " + shards);
        }
    }
}
