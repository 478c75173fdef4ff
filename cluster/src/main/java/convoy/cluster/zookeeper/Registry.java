package convoy.cluster.zookeeper;

import convoy.common.cluster.ClusterException;
import convoy.common.cluster.Endpoint;
import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.Pool;
import convoy.common.cluster.message.WorkerInfo;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.api.ACLProvider;
import org.apache.curator.framework.recipes.leader.LeaderLatch;
import org.apache.curator.framework.recipes.leader.Participant;
import org.apache.curator.framework.state.SessionConnectionStateErrorPolicy;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.data.ACL;

/** A service's session with ZooKeeper. Nothing is stored there that outlives the sessions. */
public final class Registry implements AutoCloseable {
    /** How long a dead process keeps its leadership and its place among the workers. */
    private static final int SESSION_MILLIS = 6_000;

    private static final int CONNECT_SECONDS = 10;
    private static final String JAAS_FILE = "java.security.auth.login.config";
    private static final String WORKERS = "/workers";
    private static final String LEADERS = "/leaders/";

    private final CuratorFramework client;

    private Registry(CuratorFramework client) {
        this.client = client;
    }

    public static Registry connect(Endpoint endpoint) throws InterruptedException {
        ZKClientConfig config = new ZKClientConfig();
        endpoint.settings().forEach(config::setProperty);
        String jaasFile = endpoint.settings().get(JAAS_FILE);
        if (jaasFile != null) {
            // ZooKeeper reads its login from the process's JAAS configuration and nowhere else.
            System.setProperty(JAAS_FILE, jaasFile);
        }
        boolean identified = jaasFile != null || endpoint.settings().containsKey("zookeeper.ssl.keyStore.location");
        CuratorFramework client = CuratorFrameworkFactory.builder()
                .connectString(endpoint.servers())
                .namespace(endpoint.namespace())
                .zkClientConfig(config)
                .ensembleTracker(false)
                .sessionTimeoutMs(SESSION_MILLIS)
                .connectionTimeoutMs(SESSION_MILLIS / 2)
                .retryPolicy(new RetryNTimes(2, 250))
                // Kafka fences a stale leader, so one need not step down for a hiccup.
                .connectionStateErrorPolicy(new SessionConnectionStateErrorPolicy())
                .aclProvider(new FixedAcl(identified ? ZooDefs.Ids.CREATOR_ALL_ACL : ZooDefs.Ids.OPEN_ACL_UNSAFE))
                .build();
        client.start();
        try {
            if (!client.blockUntilConnected(CONNECT_SECONDS, TimeUnit.SECONDS)) {
                throw unreachable(endpoint);
            }
            // A refused login shows only when something is asked for.
            client.getChildren().forPath("/");
            return new Registry(client);
        } catch (ClusterException | InterruptedException e) {
            client.close();
            throw e;
        } catch (Exception e) {
            client.close();
            // To a login that it refuses, a server may just hang up; without a login, the server went away.
            if (!identified && e instanceof KeeperException.ConnectionLossException) {
                throw unreachable(endpoint);
            }
            throw new ClusterException("ZooKeeper at " + endpoint + " refused the login: "
                    + endpoint.withoutSecrets(String.valueOf(e.getMessage())));
        }
    }

    private static ClusterException unreachable(Endpoint endpoint) {
        return ClusterException.passing(
                "cannot reach ZooKeeper at " + endpoint
                        + ": no answer in time. Is it running, and do the TLS and SASL settings match it?",
                null);
    }

    public boolean isConnected() {
        return client.getZookeeperClient().isConnected();
    }

    public Seat takeSeat(Pool pool, int slots) throws InterruptedException {
        return Seat.take(client, pool, slots);
    }

    public Presence announce(WorkerInfo worker) {
        return new Presence(client, WORKERS + "/" + worker.id(), Messages.encode(worker));
    }

    public Roster watchWorkers() throws InterruptedException {
        return new Roster(client, WORKERS);
    }

    /** Joins the end of the line of coordinators that would lead a shard. */
    public Candidacy standFor(int shard, String build) {
        return new Candidacy(client, LEADERS + shard, build);
    }

    /** The build of the leader of each shard that has one. It is empty for a leader that does not tell. */
    public Map<Integer, String> leaders(int shards) throws InterruptedException {
        Map<Integer, String> builds = new TreeMap<>();
        for (int shard = 0; shard < shards; shard++) {
            try {
                Participant leader = new LeaderLatch(client, LEADERS + shard).getLeader();
                if (leader.isLeader()) {
                    builds.put(shard, leader.getId());
                }
            } catch (KeeperException.NoNodeException e) {
                // Nobody stands for this shard.
            } catch (InterruptedException e) {
                throw e;
            } catch (Exception e) {
                throw new ClusterException("ZooKeeper does not tell who leads: " + e.getMessage(), e);
            }
        }
        return builds;
    }

    @Override
    public void close() {
        client.close();
    }

    private record FixedAcl(List<ACL> acl) implements ACLProvider {
        @Override
        public List<ACL> getDefaultAcl() {
            return acl;
        }

        @Override
        public List<ACL> getAclForPath(String path) {
            return acl;
        }
    }
}
