package convoy.ops.embedded;

import convoy.cluster.Closing;
import convoy.common.ConvoyException;
import convoy.common.cluster.Endpoint;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/** Kafka and ZooKeeper together, with their data under one directory. */
public final class EmbeddedServers implements AutoCloseable {
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private final Endpoint kafka;
    private final Endpoint zooKeeper;

    private EmbeddedServers(int kafkaPort, int zooKeeperPort) {
        kafka = Endpoint.of(Loopback.address(kafkaPort));
        zooKeeper = Endpoint.of(Loopback.address(zooKeeperPort));
    }

    /** Kafka listens on {@code port}, ZooKeeper on the next, and Kafka's controller on the one after. */
    public static EmbeddedServers start(Path data, int port) throws InterruptedException {
        return start(data, List.of(port, port + 1, port + 2), false);
    }

    /** Uses free ports, and a directory that is deleted on closing. */
    public static EmbeddedServers startTemporary() throws InterruptedException {
        try {
            return start(Files.createTempDirectory("convoy-cluster"), Loopback.freePorts(3), true);
        } catch (IOException e) {
            throw new ConvoyException("cannot create a temporary directory: " + e.getMessage(), e);
        }
    }

    private static EmbeddedServers start(Path data, List<Integer> ports, boolean temporary)
            throws InterruptedException {
        EmbeddedServers servers = new EmbeddedServers(ports.get(0), ports.get(1));
        try {
            if (temporary) {
                servers.parts.push(() -> deleteTree(data));
            }
            servers.lock(data);
            ports.forEach(Loopback::requireFree);
            // ZooKeeper holds only sessions, and those of an earlier run would delay the first election.
            deleteTree(data.resolve("convoy-zookeeper"));
            servers.parts.push(new EmbeddedZooKeeper(data.resolve("convoy-zookeeper"), ports.get(1)));
            // A short session is for restarting quickly. Where none follows, it could only fence a broker on a busy
            // host.
            Map<String, String> overrides = temporary ? Map.of("broker.session.timeout.ms", "600000") : Map.of();
            servers.parts.push(new EmbeddedBroker(data.resolve("convoy-kafka"), ports.get(0), ports.get(2), overrides));
            return servers;
        } catch (IOException e) {
            servers.close();
            throw new ConvoyException("cannot use " + data + " for the cluster's data: " + e, e);
        } catch (RuntimeException | InterruptedException e) {
            servers.close();
            throw e;
        }
    }

    private void lock(Path data) throws IOException {
        if (data.toString().contains(",")) {
            throw new ConvoyException(data + ": Kafka cannot use a directory with a comma in its path");
        }
        FileChannel lock = FileChannel.open(
                Files.createDirectories(data).resolve("convoy.lock"),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE);
        parts.push(lock);
        if (lock.tryLock() == null) {
            throw new ConvoyException(data + " is in use by another cluster");
        }
    }

    public Endpoint kafka() {
        return kafka;
    }

    public Endpoint zooKeeper() {
        return zooKeeper;
    }

    @Override
    public void close() {
        Closing.all(parts);
    }

    private static void deleteTree(Path root) throws IOException {
        if (Files.exists(root)) {
            PathUtils.deleteDirectory(root);
        }
    }
}
