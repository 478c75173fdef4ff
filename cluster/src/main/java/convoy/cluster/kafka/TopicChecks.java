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

    /** A client with no more than its own rights counts the shards by these alone. */
    private static final List<Topic> SEEN_BY_CLIENTS = List.of(Topic.JOBS, Topic.JOB_BLOBS, Topic.STATE);

    private final Admin admin;
    private final Topics topics;
    private final Findings findings;
    private final Map<Topic, TopicDescription> found = new EnumMap<>(Topic.class);

    TopicChecks(Admin admin, Topics topics, Findings findings) {
        this.admin = admin;
        this.topics = topics;
        this.findings = findings;
    }

    /** Those in use, after {@link #shapes}; 0 if the jobs topic was not found. */
    int shards() {
        return found.keySet().stream()
                .filter(Topic::isSharded)
                .mapToInt(this::partitions)
                .reduce(partitions(Topic.JOBS), Math::min);
    }

    private int partitions(Topic topic) {
        TopicDescription description = found.get(topic);
        return description == null ? 0 : description.partitions().size();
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
                            : absence(missing));
        }
        checkShards();
        int sections = SharedCache.Section.values().length;
        if (found.containsKey(Topic.CACHE_INDEX) && partitions(Topic.CACHE_INDEX) < sections) {
            findings.add(Problem.stopping(
                    topics.name(Topic.CACHE_INDEX) + " has fewer than " + sections + " partitions",
                    "run 'kafka-topics.sh --bootstrap-server HOST:PORT --alter --topic "
                            + topics.name(Topic.CACHE_INDEX) + " --partitions " + sections + "'"));
        }
        return List.copyOf(found.values());
    }

    static Problem absence(List<String> names) {
        return Problem.stopping("topics are missing: " + String.join(", ", names), "run 'convoy cluster init'");
    }

    private void checkShards() {
        int wanted = partitions(Topic.JOBS);
        List<String> lacking = found.keySet().stream()
                .filter(topic -> topic.isSharded() && partitions(topic) < wanted)
                .map(topics::name)
                .toList();
        if (!lacking.isEmpty()) {
            String cause = topics.name(Topic.JOBS) + " has " + wanted + " partitions, but there are too few in "
                    + String.join(", ", lacking);
            String remedy = "run 'convoy cluster init --shards " + wanted + "'";
            findings.add(
                    SEEN_BY_CLIENTS.stream().allMatch(topic -> partitions(topic) > shards())
                            ? Problem.stopping(cause + ", so clients may queue jobs that no coordinator leads", remedy)
                            : Problem.risk(cause + ", so the shards from " + shards() + " on are not used", remedy));
        }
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
        List<String> names = pools.stream().map(TopicDescription::name).toList();
        for (TopicDescription pool : pools) {
            String withdrawals = Topics.withdrawalsOf(pool.name());
            if (Topics.isQueue(pool.name()) && !names.contains(withdrawals)) {
                findings.add(Problem.risk(
                        withdrawals + " is missing, so a coordinator stalls when it takes a task back from that pool",
                        "restart one of the pool's workers, or delete " + pool.name() + " too if they are gone"));
            }
            int partitions = pool.partitions().size();
            if (partitions > 1 && Topics.isQueue(pool.name())) {
                findings.add(
                        Problem.risk(
                                pool.name() + " has " + partitions
                                        + " partitions, so a task may wait at a busy worker while others idle",
                                "delete the topic, and its workers will create it again; a large pool gets more topics by itself"));
            }
        }
        return pools;
    }
}
