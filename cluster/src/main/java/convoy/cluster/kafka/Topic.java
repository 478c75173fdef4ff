package convoy.cluster.kafka;

import java.util.Locale;

/** The topics that every installation has. Each pool of workers adds one for its tasks. */
public enum Topic {
    JOB_BLOBS,
    RESULTS,
    STATE,
    CACHE_BLOBS,
    CACHE_INDEX,
    REJECTED,
    /** Created last, so that its presence shows that the others exist. Its partitions are the shards. */
    JOBS;

    /** Whether it needs a partition for each shard. */
    boolean isSharded() {
        return this != CACHE_INDEX && this != REJECTED;
    }

    String suffix() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
