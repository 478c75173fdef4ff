package convoy.cluster.zookeeper;

import convoy.common.cluster.ClusterException;
import java.io.IOException;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.leader.LeaderLatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A coordinator's place in line for one shard. Leadership is only a hint: Kafka's fencing is what makes it safe. */
public final class Candidacy implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Candidacy.class);

    private final CuratorFramework client;
    private final String path;
    private final LeaderLatch latch;

    Candidacy(CuratorFramework client, String path, String build) {
        this.client = client;
        this.path = path;
        latch = new LeaderLatch(client, path, build);
        try {
            latch.start();
        } catch (Exception e) {
            throw new ClusterException("cannot stand for " + path + " in ZooKeeper: " + e.getMessage(), e);
        }
    }

    public boolean awaitLeadership(Duration patience) throws InterruptedException {
        return latch.await(patience.toMillis(), TimeUnit.MILLISECONDS);
    }

    public boolean isLeader() {
        return latch.hasLeadership();
    }

    /** How many coordinators are in line, the leader included; nothing if ZooKeeper does not say. */
    public OptionalInt candidates() {
        try {
            return client.getZookeeperClient().isConnected()
                    ? OptionalInt.of(client.getChildren().forPath(path).size())
                    : OptionalInt.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return OptionalInt.empty();
        } catch (Exception e) {
            return OptionalInt.empty();
        }
    }

    @Override
    public void close() {
        try {
            latch.close();
        } catch (IOException | IllegalStateException e) {
            LOG.debug("the place in line will go with the session", e);
        }
    }
}
