package convoy.cluster.zookeeper;

import convoy.common.cluster.ClusterException;
import convoy.common.cluster.message.Pool;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;

/**
 * A worker's place in the first lane of its pool that has room. Seats only keep the lanes small, so no harm is done if
 * one is given away twice while its owner's session is lost.
 */
public final class Seat implements AutoCloseable {
    /** Well below the 200 members that a share group has by default, and a bound on the withdrawals that one reads. */
    private static final int WORKERS_PER_LANE = 32;

    /** At half a second a task this is 500 tasks a second, which one core of a broker carries (docs/cluster-sizing.md). */
    private static final int SLOTS_PER_LANE = 256;

    private final Pool pool;
    private final Presence presence;

    private Seat(Pool pool, Presence presence) {
        this.pool = pool;
        this.presence = presence;
    }

    static Seat take(CuratorFramework client, Pool pool, int slots) throws InterruptedException {
        String parent = "/seats/" + pool.inLane(0).name();
        int perLane = Math.max(1, Math.min(WORKERS_PER_LANE, SLOTS_PER_LANE / Math.max(1, slots)));
        try {
            Set<String> taken = taken(client, parent);
            int lane = 0;
            while (true) {
                List<String> free = free(taken, lane, perLane);
                if (free.isEmpty()) {
                    lane++;
                    continue;
                }
                // At random, so that workers which start together seldom want the same seat.
                String path =
                        parent + "/" + free.get(ThreadLocalRandom.current().nextInt(free.size()));
                try {
                    client.create()
                            .creatingParentContainersIfNeeded()
                            .withMode(CreateMode.EPHEMERAL)
                            .forPath(path, new byte[0]);
                    return new Seat(pool.inLane(lane), new Presence(client, path, new byte[0]));
                } catch (KeeperException.NodeExistsException e) {
                    taken = taken(client, parent);
                }
            }
        } catch (InterruptedException e) {
            throw e;
        } catch (KeeperException.NoAuthException e) {
            throw new ClusterException("ZooKeeper does not allow this user to write " + parent, e);
        } catch (Exception e) {
            throw ClusterException.passing("cannot join " + parent + " in ZooKeeper: " + e.getMessage(), e);
        }
    }

    private static Set<String> taken(CuratorFramework client, String parent) throws Exception {
        try {
            return Set.copyOf(client.getChildren().forPath(parent));
        } catch (KeeperException.NoNodeException e) {
            return Set.of();
        }
    }

    private static List<String> free(Set<String> taken, int lane, int perLane) {
        return IntStream.range(0, perLane)
                .mapToObj(number -> lane + "-" + number)
                .filter(name -> !taken.contains(name))
                .toList();
    }

    /** The pool with the lane. */
    public Pool pool() {
        return pool;
    }

    @Override
    public void close() {
        presence.close();
    }
}
