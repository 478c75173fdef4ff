package convoy.cluster.kafka;

import convoy.common.cluster.Problem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeFeaturesOptions;
import org.apache.kafka.clients.admin.FeatureMetadata;
import org.apache.kafka.clients.admin.FinalizedVersionRange;
import org.apache.kafka.clients.admin.SupportedVersionRange;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;

/** Checks that the brokers can serve share groups and transactions. */
final class BrokerChecks {
    /** Brokers do not tell their release, but the newest metadata version that they support. This one came with 4.2. */
    private static final int METADATA_OF_4_2 = 28;

    /** The producer's default, which leaders keep. */
    private static final int TRANSACTION_MILLIS = 60_000;

    /** Kafka creates these at their first use, and tells no client if it has too few brokers for that. */
    private record InternalTopic(String name, String prefix, boolean hasMinimum, String consequence) {}

    private static final List<InternalTopic> INTERNAL_TOPICS = List.of(
            new InternalTopic("__consumer_offsets", "offsets.topic", false, "no worker can join its pool"),
            new InternalTopic("__transaction_state", "transaction.state.log", true, "no coordinator can lead"),
            new InternalTopic("__share_group_state", "share.coordinator.state.topic", true, "no worker gets a task"));

    private final Admin admin;
    private final Collection<Node> live;
    private final Findings findings;

    BrokerChecks(Admin admin, Collection<Node> live, Findings findings) {
        this.admin = admin;
        this.live = live;
        this.findings = findings;
    }

    void features(boolean ofEach) throws InterruptedException {
        findings.check("the brokers' version", () -> {
            FeatureMetadata features =
                    admin.describeFeatures().featureMetadata().get();
            FinalizedVersionRange share = features.finalizedFeatures().get("share.version");
            Optional<Problem> problem = judge(newestMetadata(features), share == null ? 0 : share.maxVersionLevel());
            problem.ifPresent(findings::add);
            if (ofEach && problem.isEmpty()) {
                for (Node broker : live) {
                    FeatureMetadata own = admin.describeFeatures(new DescribeFeaturesOptions().nodeId(broker.id()))
                            .featureMetadata()
                            .get();
                    if (newestMetadata(own) < METADATA_OF_4_2) {
                        findings.add(tooOld("broker " + broker.id()));
                    }
                }
            }
        });
    }

    private static int newestMetadata(FeatureMetadata features) {
        SupportedVersionRange range = features.supportedFeatures().get("metadata.version");
        return range == null ? 0 : range.maxVersion();
    }

    static Optional<Problem> judge(int newestMetadata, int shareVersion) {
        if (newestMetadata < METADATA_OF_4_2) {
            return Optional.of(tooOld("a broker"));
        }
        return shareVersion > 0
                ? Optional.empty()
                : Optional.of(Problem.stopping(
                        "Kafka's share groups are switched off (share.version=0), so no worker gets a task",
                        "run 'kafka-features.sh --bootstrap-server HOST:PORT upgrade --feature share.version=1'"));
    }

    private static Problem tooOld(String broker) {
        return Problem.stopping(
                broker + " is older than Kafka 4.2, and lacks the share groups that workers need",
                "upgrade every broker to 4.2 or later");
    }

    /** Returns those that exist. */
    List<TopicDescription> internalTopics() throws InterruptedException {
        List<TopicDescription> found = new ArrayList<>();
        for (InternalTopic topic : INTERNAL_TOPICS) {
            findings.check("the topic " + topic.name(), () -> {
                Optional<TopicDescription> description = Topics.describe(admin, topic.name());
                if (description.isPresent()) {
                    found.add(description.get());
                } else {
                    checkCreatable(topic);
                }
            });
        }
        return found;
    }

    private void checkCreatable(InternalTopic topic) throws ExecutionException, InterruptedException {
        String setting = topic.prefix() + ".replication.factor";
        int wanted = number(settingsOf(live.iterator().next()), setting).orElse(0);
        if (wanted > live.size()) {
            String minimum = topic.hasMinimum() ? " and " + topic.prefix() + ".min.isr=1" : "";
            findings.add(Problem.stopping(
                    "Kafka cannot create its topic " + topic.name() + ", so " + topic.consequence() + ": " + setting
                            + " is " + wanted + ", but " + live.size()
                            + (live.size() == 1 ? " broker is" : " brokers are") + " running",
                    "start more brokers, or restart them with " + setting + "=" + live.size() + minimum));
        }
    }

    void settings() throws InterruptedException {
        for (Node broker : live) {
            findings.check("the settings of broker " + broker.id(), () -> {
                int longest =
                        number(settingsOf(broker), "transaction.max.timeout.ms").orElse(TRANSACTION_MILLIS);
                if (longest < TRANSACTION_MILLIS) {
                    findings.add(Problem.stopping(
                            "broker " + broker.id() + " has transaction.max.timeout.ms=" + longest
                                    + ", so it refuses the coordinators' transactions",
                            "raise it to " + TRANSACTION_MILLIS + " or more"));
                }
            });
        }
    }

    private Config settingsOf(Node broker) throws ExecutionException, InterruptedException {
        return settings(admin, ConfigResource.Type.BROKER, broker.idString());
    }

    static Config settings(Admin admin, ConfigResource.Type type, String name)
            throws ExecutionException, InterruptedException {
        Map<ConfigResource, Config> found = admin.describeConfigs(List.of(new ConfigResource(type, name)))
                .all()
                .get();
        return found.values().iterator().next();
    }

    static OptionalInt number(Config settings, String name) {
        ConfigEntry entry = settings.get(name);
        return entry == null || entry.value() == null
                ? OptionalInt.empty()
                : OptionalInt.of(Integer.parseInt(entry.value().strip()));
    }
}
