package convoy.ops.cluster;

import com.github.dockerjava.api.command.CreateContainerCmd;
import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import convoy.common.cluster.Endpoint;
import convoy.ops.embedded.EmbeddedBroker;
import convoy.ops.embedded.EmbeddedServers;
import convoy.ops.embedded.Loopback;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.kafka.KafkaContainer;

/**
 * The Kafka and ZooKeeper that all tests in a JVM share: containers where Docker runs, the embedded servers otherwise
 * or with {@code -Dconvoy.test.embedded}.
 */
public record TestServers(Endpoint kafka, Endpoint zooKeeper) {
    private static final String KAFKA_VERSION = "4.4.0";
    private static final int KAFKA_PORT = 9092;
    private static final int ZOOKEEPER_PORT = 2181;
    private static final AtomicInteger NAMESPACES = new AtomicInteger();
    private static TestServers shared;

    /** The shared servers under a namespace that nobody has used. */
    public static synchronized TestServers fresh() throws InterruptedException {
        if (shared == null) {
            shared = hasDocker() ? inContainers() : embedded();
        }
        String namespace = "test" + NAMESPACES.incrementAndGet();
        return new TestServers(shared.kafka.withNamespace(namespace), shared.zooKeeper.withNamespace(namespace));
    }

    private static boolean hasDocker() {
        boolean configured = System.getenv("DOCKER_HOST") != null || Files.exists(Path.of("/var/run/docker.sock"));
        return !Boolean.getBoolean("convoy.test.embedded")
                && configured
                && DockerClientFactory.instance().isDockerAvailable();
    }

    private static TestServers embedded() throws InterruptedException {
        EmbeddedServers servers = EmbeddedServers.startTemporary();
        Runtime.getRuntime().addShutdownHook(new Thread(servers::close));
        return new TestServers(servers.kafka(), servers.zooKeeper());
    }

    /** Testcontainers removes the containers when the JVM ends. */
    private static TestServers inContainers() {
        KafkaContainer kafka = new KafkaContainer("apache/kafka:" + KAFKA_VERSION)
                .withCreateContainerCmdModifier(command -> onLoopback(command, KAFKA_PORT));
        EmbeddedBroker.SINGLE_NODE_SETTINGS.forEach((name, value) ->
                kafka.withEnv("KAFKA_" + name.toUpperCase(Locale.ROOT).replace('.', '_'), value));
        GenericContainer<?> zooKeeper = new GenericContainer<>("zookeeper:3.9")
                .withExposedPorts(ZOOKEEPER_PORT)
                .withCreateContainerCmdModifier(command -> onLoopback(command, ZOOKEEPER_PORT));
        kafka.start();
        zooKeeper.start();
        return new TestServers(
                Endpoint.of(kafka.getBootstrapServers()),
                Endpoint.of(zooKeeper.getHost() + ":" + zooKeeper.getMappedPort(ZOOKEEPER_PORT)));
    }

    private static void onLoopback(CreateContainerCmd command, int port) {
        command.getHostConfig()
                .withPortBindings(new PortBinding(Ports.Binding.bindIp(Loopback.HOST), ExposedPort.tcp(port)));
    }
}
