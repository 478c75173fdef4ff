package convoy.cluster.kafka;

import convoy.common.ConvoyException;
import convoy.common.cluster.ClusterException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidPartitionsException;

/** Adds shards to a running installation. No job moves, since its id names its shard. */
public final class ShardGrowth {
    /** The key of the first record in the state of the last shard that was added. Its value is the number before. */
    private static final String MARK = "shards-before";

    private static final String CACHE_LIMIT = "retention.bytes";

    private final Kafka kafka;
    private final Clients clients;
    private final Admin admin;
    private final Topics topics;

    ShardGrowth(Kafka kafka, Clients clients, Admin admin, Topics topics) {
        this.kafka = kafka;
        this.clients = clients;
        this.admin = admin;
        this.topics = topics;
    }

    /** Whether a record of the state topic is about the shard itself rather than a job. */
    public static boolean isMark(LogEntry entry) {
        return entry.key().equals(MARK);
    }

    /** Also completes a growth that was interrupted, or begun by hand. */
    public void growTo(int shards) {
        int present = kafka.refreshShards();
        if (shards < present) {
            throw new ConvoyException("the cluster exists with " + present
                    + " shards, and they can only be added to; use another --namespace");
        }
        // The mark comes early, since the jobs topic may have been widened by hand.
        widen(Topic.STATE, shards);
        if (present < shards) {
            Appender.await(kafka.append(
                    kafka.log(Topic.STATE, shards - 1),
                    MARK,
                    String.valueOf(present).getBytes(StandardCharsets.UTF_8)));
        }
        List.of(Topic.JOB_BLOBS, Topic.RESULTS).forEach(topic -> widen(topic, shards));
        int cacheBefore = topics.partitions(Topic.CACHE_BLOBS);
        if (cacheBefore < shards) {
            // In this order, an interruption cannot leave the cache larger than it was meant to be.
            divideCache(cacheBefore, shards);
            widen(Topic.CACHE_BLOBS, shards);
        }
        // Last, because this is what shows the new shards to clients and coordinators.
        widen(Topic.JOBS, shards);
        kafka.refreshShards();
    }

    /** Each number of shards that the installation had before it had this many, the latest first. */
    public List<Integer> earlierCounts(int shards) {
        List<Integer> counts = new ArrayList<>();
        for (int count = countBefore(shards); count > 0; count = countBefore(count)) {
            counts.add(count);
        }
        return counts;
    }

    /** 0 if it began with so many. */
    private int countBefore(int shards) {
        if (shards == 1) {
            return 0;
        }
        Log state = kafka.log(Topic.STATE, shards - 1);
        List<LogEntry> first = new ArrayList<>();
        kafka.read(reader -> reader.scan(state, 0, Math.min(1, reader.visibleEnd(state)), first::add));
        return first.stream()
                .filter(ShardGrowth::isMark)
                .map(mark -> new String(mark.value(), StandardCharsets.UTF_8))
                .filter(text -> text.matches("\\d{1,4}"))
                .map(Integer::valueOf)
                .filter(count -> count < shards)
                .reduce(0, (earlier, later) -> later);
    }

    private void widen(Topic topic, int partitions) {
        if (topics.partitions(topic) >= partitions) {
            return;
        }
        String name = topics.name(topic);
        clients.call("add partitions to " + name, () -> {
            try {
                admin.createPartitions(Map.of(name, NewPartitions.increaseTo(partitions)))
                        .all()
                        .get();
            } catch (ExecutionException e) {
                // That is what Kafka says if another process has just added them.
                if (!(e.getCause() instanceof InvalidPartitionsException)) {
                    throw e;
                }
            }
            long deadline = System.nanoTime() + Clients.PATIENCE.toNanos();
            while (topics.partitions(topic) < partitions) {
                if (System.nanoTime() > deadline) {
                    throw ClusterException.passing("Kafka does not show the new partitions of " + name, null);
                }
                Thread.sleep(20);
            }
            return true;
        });
    }

    /** Kafka's limit is for each partition, and the cache as a whole must keep its size. */
    private void divideCache(int before, int partitions) {
        ConfigResource cache = new ConfigResource(ConfigResource.Type.TOPIC, topics.name(Topic.CACHE_BLOBS));
        clients.call("divide the cache", () -> {
            long each = Long.parseLong(BrokerChecks.settings(admin, cache.type(), cache.name())
                    .get(CACHE_LIMIT)
                    .value());
            if (each > 0) {
                List<AlterConfigOp> changes = Topics.cacheLimits(each * before / partitions).entrySet().stream()
                        .map(limit -> new AlterConfigOp(
                                new ConfigEntry(limit.getKey(), limit.getValue()), AlterConfigOp.OpType.SET))
                        .toList();
                admin.incrementalAlterConfigs(Map.of(cache, changes)).all().get();
            }
            return true;
        });
    }
}
