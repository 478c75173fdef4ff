package convoy.ops.dashboard;

import convoy.cluster.Closing;
import convoy.cluster.ServiceThreads;
import convoy.cluster.kafka.Follower;
import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.Log;
import convoy.cluster.kafka.Topic;
import convoy.cluster.zookeeper.Registry;
import convoy.cluster.zookeeper.Roster;
import convoy.cluster.zookeeper.Staffing;
import convoy.common.BuildId;
import convoy.common.cluster.ClusterException;
import convoy.common.cluster.Endpoint;
import convoy.common.cluster.Problem;
import convoy.common.cluster.message.WorkerInfo;
import convoy.common.codec.CodecException;
import convoy.common.job.JobCodec;
import convoy.common.job.JobResult;
import convoy.common.store.BlobRef;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Follows a cluster through connections of its own, so every coordinator shows all shards, whichever it leads. It
 * connects when it is first asked, and so costs nothing while nobody has looked.
 */
final class LiveView implements ClusterView {
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(3);
    private static final int KEPT_VERDICTS = 16;

    private final Endpoint kafkaEndpoint;
    private final Endpoint zooKeeper;
    private final Board board = new Board();
    private final CountDownLatch asked = new CountDownLatch(1);
    private final Thread keeper;

    /** A result comes with its whole program, so one is fetched at a time. */
    private final Semaphore fetching = new Semaphore(1);

    private final Map<BlobRef, Verdict> verdicts = Collections.synchronizedMap(new LinkedHashMap<>() {
        @Override
        protected boolean removeEldestEntry(Map.Entry<BlobRef, Verdict> eldest) {
            return size() > KEPT_VERDICTS;
        }
    });

    private volatile @Nullable Kafka kafka;
    private volatile @Nullable Roster roster;
    private volatile String problem = "Reading the cluster's jobs\u2026";

    LiveView(Endpoint kafka, Endpoint zooKeeper) {
        this.kafkaEndpoint = kafka;
        this.zooKeeper = zooKeeper;
        keeper = ServiceThreads.start("dashboard", this::keepConnected);
    }

    private void keepConnected() throws InterruptedException {
        asked.await();
        while (true) {
            Deque<AutoCloseable> parts = new ArrayDeque<>();
            try {
                follow(parts);
            } catch (ClusterException e) {
                problem = String.valueOf(e.getMessage());
            } finally {
                kafka = null;
                Closing.all(parts);
            }
            Thread.sleep(CHECK_INTERVAL.toMillis());
        }
    }

    private void follow(Deque<AutoCloseable> parts) throws InterruptedException {
        Kafka connected = Kafka.connect(kafkaEndpoint);
        parts.push(connected);
        Registry registry = Registry.connect(zooKeeper);
        parts.push(registry);
        Roster workers = registry.watchWorkers();
        parts.push(workers);
        // The states first, or every job that has ended would seem for a moment to be queued.
        for (Topic topic : List.of(Topic.STATE, Topic.JOBS)) {
            List<Log> logs = IntStream.range(0, connected.shards())
                    .mapToObj(shard -> connected.log(topic, shard))
                    .toList();
            Follower follower =
                    Follower.committed(connected, logs, topic == Topic.STATE ? board::hearState : board::hearRequest);
            parts.push(follower);
            follower.catchUp();
        }
        kafka = connected;
        roster = workers;
        while (true) {
            problem = check(connected, registry);
            Thread.sleep(CHECK_INTERVAL.toMillis());
        }
    }

    private static String check(Kafka kafka, Registry registry) {
        try {
            kafka.end(kafka.log(Topic.STATE, 0));
            return registry.isConnected()
                    ? ""
                    : "ZooKeeper does not answer. Jobs wait for it, and the list of workers may be out of date.";
        } catch (ClusterException e) {
            return String.valueOf(e.getMessage());
        }
    }

    @Override
    public String name() {
        boolean usual = kafkaEndpoint.namespace().equals(Endpoint.DEFAULT_NAMESPACE);
        return kafkaEndpoint.servers() + (usual ? "" : ", namespace " + kafkaEndpoint.namespace());
    }

    @Override
    public Board board() {
        asked.countDown();
        return board;
    }

    @Override
    public List<WorkerInfo> workers() {
        Roster known = roster;
        return known == null ? List.of() : known.workers();
    }

    @Override
    public String problem() {
        return problem;
    }

    @Override
    public List<Problem> problems() {
        Roster known = roster;
        return known == null
                ? List.of()
                : Staffing.ofWorkers(known.workers(), BuildId.current().hex());
    }

    @Override
    public Optional<Verdict> verdict(BlobRef result) {
        Kafka connected = kafka;
        if (connected != null && !verdicts.containsKey(result) && fetching.tryAcquire()) {
            try {
                connected
                        .blobs()
                        .get(result)
                        .map(bytes -> JobCodec.decode(bytes, JobResult.class))
                        .ifPresent(whole -> verdicts.put(result, new Verdict(whole.diagnostics(), whole.statistics())));
            } catch (ClusterException | CodecException e) {
                return Optional.empty();
            } finally {
                fetching.release();
            }
        }
        return Optional.ofNullable(verdicts.get(result));
    }

    @Override
    public void close() {
        ServiceThreads.stop(keeper);
    }
}
