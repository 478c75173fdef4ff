package convoy.cluster.kafka;

import convoy.common.cluster.ClusterException;
import convoy.common.cluster.message.Pool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Names and creates an installation's topics. Any number of processes may do so at once. */
final class Topics {
    private static final String HOUR = String.valueOf(Duration.ofHours(1).toMillis());
    private static final String WITHDRAWN = ".withdrawn";
    private static final long MIN_SEGMENT_BYTES = 1 << 20;
    private static final long MAX_SEGMENT_BYTES = 128 << 20;

    private final Clients clients;
    private final Admin admin;
    private final String namespace;

    Topics(Clients clients, Admin admin, String namespace) {
        this.clients = clients;
        this.admin = admin;
        this.namespace = namespace;
    }

    String name(Topic topic) {
        return namespace + "." + topic.suffix();
    }

    String tasksOf(Pool pool) {
        return namespace + ".tasks." + pool.name();
    }

    /** Named so that the rights to a pool's tasks cover it. */
    String withdrawalsOf(Pool pool) {
        return withdrawalsOf(tasksOf(pool));
    }

    static String withdrawalsOf(String queue) {
        return queue + WITHDRAWN;
    }

    /** Tells a pool's two topics apart. */
    static boolean isQueue(String ofPool) {
        return !ofPool.endsWith(WITHDRAWN);
    }

    boolean isOfPool(String name) {
        return name.startsWith(namespace + ".tasks.");
    }

    String groupOf(Pool pool) {
        return namespace + ".workers." + pool.name();
    }

    /** Returns the description of the jobs topic, whose shape the others share. */
    TopicDescription ensure(TopicLayout wanted) {
        return clients.call("find Convoy's topics", () -> {
            Optional<TopicDescription> jobs = describe(name(Topic.JOBS));
            if (jobs.isPresent()) {
                return jobs.get();
            }
            // If only the jobs topic was deleted, the installation keeps its shards and the results in them.
            TopicLayout layout = describe(name(Topic.STATE))
                    .map(state -> new TopicLayout(
                            Math.min(state.partitions().size(), TopicLayout.MAX_SHARDS),
                            state.partitions().get(0).replicas().size(),
                            wanted.cacheBytes()))
                    .orElse(wanted);
            int replicas = layout.replicas() > 0 ? layout.replicas() : Replication.usual(admin);
            create(Arrays.stream(Topic.values())
                    .filter(topic -> topic != Topic.JOBS)
                    .map(topic -> define(topic, layout, replicas))
                    .toList());
            create(List.of(define(Topic.JOBS, layout, replicas)));
            return awaitTopic(name(Topic.JOBS));
        });
    }

    /** One partition, because only then is the topic a single queue for its share group. A pool grows by lanes. */
    void ensurePool(Pool pool, int replicas) {
        clients.call("create the queue of pool " + pool.name(), () -> {
            // Without this, tasks published before the group's first member has joined would be skipped.
            AlterConfigOp fromStart =
                    new AlterConfigOp(new ConfigEntry("share.auto.offset.reset", "earliest"), AlterConfigOp.OpType.SET);
            admin.incrementalAlterConfigs(
                            Map.of(new ConfigResource(ConfigResource.Type.GROUP, groupOf(pool)), List.of(fromStart)))
                    .all()
                    .get();
            create(Stream.of(tasksOf(pool), withdrawalsOf(pool))
                    .map(name -> define(name, 1, replicas, Map.of("retention.ms", HOUR)))
                    .toList());
            awaitTopic(withdrawalsOf(pool));
            return awaitTopic(tasksOf(pool));
        });
    }

    boolean has(Topic topic) {
        return clients.call(
                "look for " + name(topic), () -> describe(name(topic)).isPresent());
    }

    boolean hasPool(Pool pool) {
        return clients.call(
                "find the queue of pool " + pool.name(),
                () -> describe(tasksOf(pool)).isPresent()
                        && describe(withdrawalsOf(pool)).isPresent());
    }

    NewTopic define(Topic topic, TopicLayout layout, int replicas) {
        Map<String, String> settings = new HashMap<>();
        int partitions = layout.shards();
        switch (topic) {
            case JOBS, JOB_BLOBS -> {
                // Leaders trim these themselves. A lone broker has no replica to survive a power cut, so it syncs.
                settings.put("retention.ms", "-1");
                if (replicas == 1) {
                    settings.put("flush.messages", "1");
                }
            }
            case RESULTS -> settings.put("retention.ms", HOUR);
            case STATE -> settings.put("cleanup.policy", "compact");
            case CACHE_BLOBS -> {
                settings.put("retention.ms", "-1");
                settings.putAll(cacheLimits(layout.cacheBytes() / partitions));
            }
            case CACHE_INDEX -> {
                partitions = SharedCache.Section.values().length;
                settings.putAll(Map.of(
                        "cleanup.policy", "compact,delete", "retention.ms", "-1", "retention.bytes", "" + (256 << 20)));
            }
            case REJECTED -> {
                partitions = 1;
                settings.putAll(
                        Map.of("retention.ms", "" + Duration.ofDays(7).toMillis(), "retention.bytes", "" + (64 << 20)));
            }
        }
        return define(name(topic), partitions, replicas, settings);
    }

    /** The settings that hold one partition of the cache to about this size. */
    static Map<String, String> cacheLimits(long bytes) {
        long segment = Math.max(MIN_SEGMENT_BYTES, Math.min(MAX_SEGMENT_BYTES, bytes / 8));
        return Map.of("retention.bytes", "" + bytes, "segment.bytes", "" + segment);
    }

    int partitions(Topic topic) {
        return clients.call(
                "look at " + name(topic),
                () -> awaitTopic(name(topic)).partitions().size());
    }

    /** Kafka frees space a whole segment at a time, so segments are kept short. Broker defaults must not trim for us. */
    private static NewTopic define(String name, int partitions, int replicas, Map<String, String> particular) {
        Map<String, String> settings = new HashMap<>(Map.of(
                "cleanup.policy",
                "delete",
                "retention.bytes",
                "-1",
                "segment.ms",
                HOUR,
                "segment.bytes",
                "" + MAX_SEGMENT_BYTES,
                "max.message.bytes",
                "" + (2 << 20),
                "message.timestamp.type",
                "LogAppendTime",
                "unclean.leader.election.enable",
                "false",
                "min.insync.replicas",
                "" + Replication.minimumInSync(replicas)));
        settings.putAll(particular);
        return new NewTopic(name, partitions, (short) replicas).configs(settings);
    }

    /**
     * How many shards can be used, if the jobs topic has so many partitions. Someone may have added to it and not to the
     * others. A topic that is missing, or that this user may not see, does not count.
     */
    int usableShards(int ofJobs) {
        if (ofJobs == 1) {
            return 1;
        }
        List<String> names = Arrays.stream(Topic.values())
                .filter(Topic::isSharded)
                .map(this::name)
                .toList();
        return clients.call("count the shards", () -> {
            int shards = ofJobs;
            for (Future<TopicDescription> topic :
                    admin.describeTopics(names).topicNameValues().values()) {
                try {
                    shards = Math.min(shards, topic.get().partitions().size());
                } catch (ExecutionException e) {
                    if (!(e.getCause() instanceof AuthorizationException
                            || e.getCause() instanceof UnknownTopicOrPartitionException)) {
                        throw e;
                    }
                }
            }
            return shards;
        });
    }

    /** As many as the jobs topic has now. */
    int replicas() {
        return clients.call(
                "find Convoy's topics",
                () -> awaitTopic(name(Topic.JOBS))
                        .partitions()
                        .get(0)
                        .replicas()
                        .size());
    }

    /** Creates the topics that have been deleted, and adds replicas if the layout asks for more than there are. */
    void repair(TopicLayout layout) {
        int present = replicas();
        if (layout.replicas() > 0 && layout.replicas() < present) {
            throw new ClusterException("the topics have " + present + " replicas, and Convoy only adds to them");
        }
        clients.call("repair Convoy's topics", () -> {
            int shards = awaitTopic(name(Topic.JOBS)).partitions().size();
            List<String> names = new ArrayList<>();
            for (Topic topic : Topic.values()) {
                if (describe(name(topic)).isEmpty()) {
                    create(List.of(define(topic, new TopicLayout(shards, present, layout.cacheBytes()), present)));
                }
                names.add(awaitTopic(name(topic)).name());
            }
            if (layout.replicas() > 0) {
                admin.listTopics().names().get().stream().filter(this::isOfPool).forEach(names::add);
                Replication.raise(admin, names, layout.replicas());
            }
            return names;
        });
    }

    private void create(List<NewTopic> topics) throws InterruptedException, ExecutionException {
        for (Future<Void> created : admin.createTopics(topics).values().values()) {
            try {
                created.get();
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof TopicExistsException)) {
                    throw e;
                }
            }
        }
    }

    /** Brokers learn of a new topic a moment after the controller has created it. */
    private TopicDescription awaitTopic(String name) throws InterruptedException, ExecutionException {
        long deadline = System.nanoTime() + Clients.PATIENCE.toNanos();
        while (System.nanoTime() < deadline) {
            Optional<TopicDescription> description = describe(name);
            if (description.isPresent()) {
                return description.get();
            }
            Thread.sleep(20);
        }
        throw ClusterException.passing(
                "Kafka does not show the topic " + name + "; if it was deleted, run 'convoy cluster init'", null);
    }

    private Optional<TopicDescription> describe(String name) throws InterruptedException, ExecutionException {
        return describe(admin, name);
    }

    static Optional<TopicDescription> describe(Admin admin, String name)
            throws InterruptedException, ExecutionException {
        try {
            return Optional.ofNullable(
                    admin.describeTopics(List.of(name)).allTopicNames().get().get(name));
        } catch (ExecutionException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
