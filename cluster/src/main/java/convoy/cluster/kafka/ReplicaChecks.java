package convoy.cluster.kafka;

import convoy.common.cluster.Problem;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.ConfigResource;

/** Checks that topics can be written, and would outlive a broker. One broker that is away makes one problem. */
final class ReplicaChecks {
    private static final int NAMED_TOPICS = 4;

    private final Admin admin;
    private final int wanted;
    private final Findings findings;
    private final Set<String> unwritable = new TreeSet<>();
    private final Set<String> behind = new TreeSet<>();
    private final Set<Integer> absent = new TreeSet<>();
    private final Set<String> thin = new TreeSet<>();
    private final Set<String> thinInternal = new TreeSet<>();

    ReplicaChecks(Admin admin, int brokers, Findings findings) {
        this.admin = admin;
        this.wanted = Math.min(Replication.USUAL, brokers);
        this.findings = findings;
    }

    void check(List<TopicDescription> topics, boolean ours) throws InterruptedException {
        for (TopicDescription topic : topics) {
            List<TopicPartitionInfo> ailing = topic.partitions().stream()
                    .filter(partition -> !hasLeader(partition)
                            || partition.isr().size() < partition.replicas().size())
                    .toList();
            if (!ailing.isEmpty()) {
                int minimum = minimumInSync(topic);
                ailing.forEach(partition -> judge(topic.name(), partition, minimum));
            }
            if (topic.partitions().stream()
                    .anyMatch(partition -> partition.replicas().size() < wanted)) {
                (ours ? thin : thinInternal).add(topic.name());
            }
        }
    }

    private static boolean hasLeader(TopicPartitionInfo partition) {
        return partition.leader() != null && !partition.leader().isEmpty();
    }

    /** A user who may not ask is told what holds for the topics as they were made. */
    private int minimumInSync(TopicDescription topic) throws InterruptedException {
        AtomicInteger minimum = new AtomicInteger(
                Replication.minimumInSync(topic.partitions().get(0).replicas().size()));
        findings.check(
                "min.insync.replicas of " + topic.name(),
                () -> BrokerChecks.number(
                                BrokerChecks.settings(admin, ConfigResource.Type.TOPIC, topic.name()),
                                "min.insync.replicas")
                        .ifPresent(minimum::set));
        return minimum.get();
    }

    private void judge(String topic, TopicPartitionInfo partition, int minimum) {
        boolean writable = hasLeader(partition)
                && partition.isr().size()
                        >= Math.min(minimum, partition.replicas().size());
        (writable ? behind : unwritable).add(topic);
        partition.replicas().stream()
                .filter(replica -> !hasLeader(partition) || !partition.isr().contains(replica))
                .map(Node::id)
                .forEach(absent::add);
    }

    void report() {
        String revive = "see that these brokers run, reach the others and have room on their disks: "
                + String.join(", ", absent.stream().map(String::valueOf).toList());
        if (!unwritable.isEmpty()) {
            findings.add(Problem.stopping("too few replicas are in sync to write to " + some(unwritable), revive));
        } else if (!behind.isEmpty()) {
            findings.add(Problem.risk("not all replicas are in sync for " + some(behind), revive));
        }
        String tooFew = "there are brokers for " + wanted + " replicas, but fewer are kept of ";
        if (!thin.isEmpty()) {
            findings.add(Problem.risk(tooFew + some(thin), "run 'convoy cluster init --replicas " + wanted + "'"));
        }
        if (!thinInternal.isEmpty()) {
            findings.add(Problem.risk(
                    tooFew + "Kafka's own " + some(thinInternal), "add replicas with kafka-reassign-partitions.sh"));
        }
    }

    private static String some(Set<String> topics) {
        String named = String.join(", ", topics.stream().limit(NAMED_TOPICS).toList());
        return topics.size() <= NAMED_TOPICS ? named : named + " and " + (topics.size() - NAMED_TOPICS) + " more";
    }
}
