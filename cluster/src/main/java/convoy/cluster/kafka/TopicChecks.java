package convoy.cluster.kafka;

import convoy.common.cluster.Problem;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.ConfigResource;

/** Checks that an installation's topics are still as {@link Topics} made them, where that matters. */
final class TopicChecks {
    private static final String MESSAGE_BYTES = "max.message.bytes";

    /** Other values of these let Kafka drop records, and the topics that follow hold accepted jobs. */
    private static final List<String> KEEPING =
            List.of("cleanup.policy", "retention.ms", "retention.bytes", "unclean.leader.election.enable");

    private static final List<Topic> PRECIOUS = List.of(Topic.JOBS, Topic.JOB_BLOBS, Topic.STATE);

    private final Admin admin;
    private final Topics topics;
    private final Findings findings;
    private final Map<Topic, TopicDescription> found = new EnumMap<>(Topic.class);

    TopicChecks(Admin admin, Topics topics, Findings findings) {
        this.admin = admin;
        this.topics = topics;
        this.findings = findings;
    }

    /** After {@link #shapes}; 0 if the jobs topic was not found. */
    int shards() {
        TopicDescription jobs = found.get(Topic.JOBS);
        return jobs == null ? 0 : jobs.partitions().size();
    }

    /** Returns the topics that exist. */
    List<TopicDescription> shapes() throws InterruptedException {
        List<String> missing = new ArrayList<>();
        for (Topic topic : Topic.values()) {
            String name = topics.name(topic);
            findings.check(
                    "the topic " + name,
                    () -> Topics.describe(admin, name)
                            .ifPresentOrElse(description -> found.put(topic, description), () -> missing.add(name)));
        }
        if (!missing.isEmpty()) {
            findings.add(
                    found.isEmpty()
                            ? Problem.stopping(
                                    "there is no topic " + topics.name(Topic.JOBS) + ", nor any other of Convoy's",
                                    "check --namespace, or run 'convoy cluster init'")
                            : Problem.stopping(
                                    "topics are missing: " + String.join(", ", missing), "run 'convoy cluster init'"));
        }
        List<String> lacking = found.entrySet().stream()
                .filter(topic -> shards() > 0
                        && topic.getValue().partitions().size()
                                < definition(topic.getKey()).numPartitions())
                .map(topic -> topic.getValue().name())
                .toList();
        if (!lacking.isEmpty()) {
            findings.add(tooFewPartitions(topics.name(Topic.JOBS), shards(), lacking));
        }
        return List.copyOf(found.values());
    }

    static Problem tooFewPartitions(String jobs, int shards, List<String> lacking) {
        return Problem.stopping(
                jobs + " has " + shards + " partitions, which are the shards, but there are too few in "
                        + String.join(", ", lacking),
                "run 'convoy cluster init --shards " + shards + "'");
    }

    private NewTopic definition(Topic topic) {
        int shards = Math.max(1, Math.min(shards(), TopicLayout.MAX_SHARDS));
        return topics.define(topic, new TopicLayout(shards, 1, TopicLayout.DEFAULT.cacheBytes()), 1);
    }

    /** After {@link #shapes}. */
    void settings() throws InterruptedException {
        for (Topic topic : found.keySet()) {
            String name = topics.name(topic);
            findings.check("the settings of " + name, () -> {
                Config actual = BrokerChecks.settings(admin, ConfigResource.Type.TOPIC, name);
                definition(topic).configs().entrySet().stream()
                        .sorted(Map.Entry.comparingByKey())
                        .forEach(wanted -> compare(topic, actual.get(wanted.getKey()), wanted.getValue()));
            });
        }
    }

    private void compare(Topic topic, ConfigEntry actual, String wanted) {
        String name = topics.name(topic);
        String cause = name + " has " + actual.name() + "=" + actual.value();
        String remedy = "run 'kafka-configs.sh --bootstrap-server HOST:PORT --alter --topic " + name + " --add-config "
                + actual.name() + "=" + wanted + "'";
        if (actual.name().equals(MESSAGE_BYTES) && Long.parseLong(actual.value()) < Long.parseLong(wanted)) {
            findings.add(Problem.risk(cause + ", so large jobs may fail", remedy));
        } else if (PRECIOUS.contains(topic) && KEEPING.contains(actual.name()) && !wanted.equals(actual.value())) {
            findings.add(Problem.risk(cause + ", so Kafka may drop accepted jobs", remedy));
        }
    }

    /** The topics of every lane of the workers' pools. Finding them takes a list of all that Kafka has. */
    List<TopicDescription> pools() throws InterruptedException {
        List<TopicDescription> pools = new ArrayList<>();
        findings.check("the pools' topics", () -> {
            for (String name : new TreeSet<>(admin.listTopics().names().get())) {
                if (topics.isOfPool(name)) {
                    Topics.describe(admin, name).ifPresent(pools::add);
                }
            }
        });
        pools.stream()
                .filter(pool -> pool.partitions().size() > 1)
                .forEach(
                        pool -> findings.add(
                                Problem.risk(
                                        pool.name() + " has "
                                                + pool.partitions().size()
                                                + " partitions, but only the first is used, so workers may idle at the others",
                                        "stop its workers, delete the topic and start them again; a large pool gets more topics by itself")));
        return pools;
    }
}
