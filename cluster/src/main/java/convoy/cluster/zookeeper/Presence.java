package convoy.cluster.zookeeper;

import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.WorkerInfo;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.nodes.PersistentNode;
import org.apache.zookeeper.CreateMode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An entry that vanishes with its process, and comes back by itself when a lost session is replaced. */
public final class Presence implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Presence.class);

    private final PersistentNode node;

    Presence(CuratorFramework client, String path, byte[] data) {
        node = new PersistentNode(client, CreateMode.EPHEMERAL, false, path, data);
        node.start();
    }

    /** Returns whether the entry was made in time. */
    public boolean await(Duration patience) throws InterruptedException {
        return node.waitForInitialCreate(patience.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Does not wait. Returns false if the entry cannot be changed now. */
    public boolean update(WorkerInfo worker) {
        try {
            node.setData(Messages.encode(worker));
            return true;
        } catch (Exception e) {
            LOG.debug("the entry stays as it is", e);
            return false;
        }
    }

    @Override
    public void close() {
        try {
            node.close();
        } catch (IOException | IllegalStateException e) {
            LOG.debug("the entry will go with the session", e);
        }
    }
}
