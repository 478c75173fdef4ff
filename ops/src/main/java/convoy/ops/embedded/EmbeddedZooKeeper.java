package convoy.ops.embedded;

import convoy.common.cluster.ClusterException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/** A standalone ZooKeeper server, without its HTTP admin port. */
public final class EmbeddedZooKeeper implements AutoCloseable {
    private static final int TICK_MILLIS = 500;
    private static final int MAX_CONNECTIONS = 2000;

    private final ZooKeeperServer server;
    private final ServerCnxnFactory connections;

    public EmbeddedZooKeeper(Path directory, int port) throws InterruptedException {
        try {
            Files.createDirectories(directory);
            server = new ZooKeeperServer(directory.toFile(), directory.toFile(), TICK_MILLIS);
            connections = ServerCnxnFactory.createFactory(Loopback.socket(port), MAX_CONNECTIONS);
            connections.startup(server);
        } catch (IOException e) {
            throw new ClusterException("cannot start ZooKeeper on port " + port + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        connections.shutdown();
        try {
            server.getTxnLogFactory().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
