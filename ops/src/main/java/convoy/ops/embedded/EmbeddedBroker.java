package convoy.ops.embedded;

import convoy.common.cluster.ClusterException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** A KRaft node that is both broker and controller. It carries on from the data that it finds in its directory. */
public final class EmbeddedBroker implements AutoCloseable {
    /** What any lone broker needs to serve Convoy well. */
    public static final Map<String, String> SINGLE_NODE_SETTINGS = Map.ofEntries(
            // Kafka's own topics expect three brokers, and fifty partitions each take seconds to create.
            Map.entry("offsets.topic.replication.factor", "1"),
            Map.entry("offsets.topic.num.partitions", "1"),
            Map.entry("transaction.state.log.replication.factor", "1"),
            Map.entry("transaction.state.log.min.isr", "1"),
            Map.entry("transaction.state.log.num.partitions", "1"),
            Map.entry("share.coordinator.state.topic.replication.factor", "1"),
            Map.entry("share.coordinator.state.topic.min.isr", "1"),
            Map.entry("share.coordinator.state.topic.num.partitions", "1"),
            // With the defaults, a new worker would idle for seconds, and so would a restarted broker.
            Map.entry("group.share.min.heartbeat.interval.ms", "250"),
            Map.entry("group.share.heartbeat.interval.ms", "250"),
            Map.entry("group.share.assignment.interval.ms", "0"),
            Map.entry("broker.session.timeout.ms", "6000"),
            Map.entry("add.partitions.to.txn.retry.backoff.ms", "2"));

    private static final String CLUSTER_ID = "Y29udm95LWVtYmVkZGVkAA";

    private final KafkaRaftServer server;

    /** {@code overrides} are broker properties, for a node that is not alone or not in the clear. */
    public EmbeddedBroker(Path directory, int port, int controllerPort, Map<String, String> overrides) {
        Properties settings = new Properties();
        settings.putAll(singleNode(directory, port, controllerPort));
        settings.putAll(overrides);
        KafkaConfig config = KafkaConfig.fromProps(settings, false);
        try {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                    .setNodeId(Integer.parseInt(settings.getProperty("node.id")))
                    .setClusterId(CLUSTER_ID)
                    .addDirectory(directory.toString())
                    .setMetadataLogDirectory(directory.toString())
                    .setControllerListenerName("CONTROLLER")
                    .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                    .setIgnoreFormatted(true)
                    .run();
            server = new KafkaRaftServer(config, Time.SYSTEM);
            server.startup();
        } catch (Exception e) {
            throw new ClusterException("cannot start Kafka in " + directory + ": " + e.getMessage(), e);
        }
    }

    private static Map<String, String> singleNode(Path directory, int port, int controllerPort) {
        String controller = Loopback.address(controllerPort);
        Map<String, String> settings = new HashMap<>(Map.of(
                "process.roles", "broker,controller",
                "node.id", "1",
                "log.dirs", directory.toString(),
                "listeners", "CLIENT://" + Loopback.address(port) + ",CONTROLLER://" + controller,
                "listener.security.protocol.map", "CLIENT:PLAINTEXT,CONTROLLER:PLAINTEXT",
                "inter.broker.listener.name", "CLIENT",
                "controller.listener.names", "CONTROLLER",
                "controller.quorum.voters", "1@" + controller,
                "auto.create.topics.enable", "false"));
        settings.putAll(SINGLE_NODE_SETTINGS);
        // It shares a small machine with the compilers.
        settings.putAll(Map.of(
                "num.network.threads", "2",
                "num.io.threads", "4",
                "background.threads", "2",
                "log.cleaner.dedupe.buffer.size", String.valueOf(16 << 20),
                "log.index.size.max.bytes", String.valueOf(1 << 20),
                "log.retention.check.interval.ms", "30000",
                "metric.reporters", "",
                "metadata.max.idle.interval.ms", "0",
                // A lone broker has nobody to hand its partitions to.
                "controlled.shutdown.enable", "false"));
        return settings;
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }
}
