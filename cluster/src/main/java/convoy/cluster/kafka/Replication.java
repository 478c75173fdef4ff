package convoy.cluster.kafka;

import convoy.common.cluster.ClusterException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Chooses how many replicas topics get, and adds more later. */
final class Replication {
    /** The fewest with which a write is on two disks even while one broker is away. */
    static final int USUAL = 3;

    private static final long POLL_MILLIS = 200;

    private Replication() {}

    static int minimumInSync(int replicas) {
        return Math.max(1, replicas - 1);
    }

    /** Brokers that are down count too, or a first contact during a restart would leave the topics with too few. */
    static int usual(Admin admin) throws ExecutionException, InterruptedException {
        Collection<Node> brokers;
        try {
            brokers = admin.describeCluster(new DescribeClusterOptions().includeFencedBrokers(true))
                    .nodes()
                    .get();
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof UnsupportedVersionException)) {
                throw e;
            }
            brokers = admin.describeCluster().nodes().get();
        }
        return Math.min(USUAL, brokers.size());
    }

    /** Returns once the new replicas have caught up. If it is interrupted Kafka goes on, and it may be repeated. */
    static void raise(Admin admin, List<String> topics, int replicas) throws ExecutionException, InterruptedException {
        List<Node> live = new ArrayList<>(admin.describeCluster().nodes().get());
        live.sort(Comparator.comparingInt(Node::id));
        Map<TopicPartition, Optional<NewPartitionReassignment>> moves = new HashMap<>();
        for (TopicDescription topic : describe(admin, topics)) {
            for (TopicPartitionInfo partition : topic.partitions()) {
                if (partition.replicas().size() < replicas) {
                    Collections.rotate(live, 1);
                    moves.put(
                            new TopicPartition(topic.name(), partition.partition()),
                            Optional.of(new NewPartitionReassignment(extend(partition.replicas(), live, replicas))));
                }
            }
        }
        if (!moves.isEmpty()) {
            admin.alterPartitionReassignments(moves).all().get();
        }
        while (describe(admin, topics).stream()
                .flatMap(topic -> topic.partitions().stream()
                        .filter(partition ->
                                moves.containsKey(new TopicPartition(topic.name(), partition.partition()))))
                .anyMatch(partition -> partition.isr().size() < replicas)) {
            Thread.sleep(POLL_MILLIS);
        }
        // Only now, or writes would be refused while the new replicas are copied.
        List<AlterConfigOp> changes = new ArrayList<>(List.of(new AlterConfigOp(
                new ConfigEntry("min.insync.replicas", "" + minimumInSync(replicas)), AlterConfigOp.OpType.SET)));
        if (minimumInSync(replicas) > 1) {
            changes.add(new AlterConfigOp(new ConfigEntry("flush.messages", null), AlterConfigOp.OpType.DELETE));
        }
        Map<ConfigResource, Collection<AlterConfigOp>> settings = new HashMap<>();
        topics.forEach(topic -> settings.put(new ConfigResource(ConfigResource.Type.TOPIC, topic), changes));
        admin.incrementalAlterConfigs(settings).all().get();
    }

    private static Collection<TopicDescription> describe(Admin admin, List<String> topics)
            throws ExecutionException, InterruptedException {
        return admin.describeTopics(topics).allTopicNames().get().values();
    }

    /** The present replicas stay, so the leader does. Each new one goes to the rack that has the fewest. */
    private static List<Integer> extend(List<Node> present, List<Node> live, int replicas) {
        List<Node> chosen = new ArrayList<>(present);
        while (chosen.size() < replicas) {
            chosen.add(live.stream()
                    .filter(broker -> chosen.stream().noneMatch(replica -> replica.id() == broker.id()))
                    .min(Comparator.comparingLong(broker -> chosen.stream()
                            .filter(replica -> Objects.equals(replica.rack(), broker.rack()))
                            .count()))
                    .orElseThrow(() -> new ClusterException(
                            replicas + " replicas need as many running brokers, and there are " + live.size())));
        }
        return chosen.stream().map(Node::id).toList();
    }
}
