package convoy.ops.dashboard;

import convoy.cluster.Closing;
import convoy.cluster.ServiceThreads;
import convoy.cluster.kafka.Follower;
import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.Log;
import convoy.cluster.kafka.LogEntry;
import convoy.cluster.kafka.Topic;
import convoy.cluster.zookeeper.Registry;
import convoy.cluster.zookeeper.Roster;
import convoy.cluster.zookeeper.Staffing;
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
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows a cluster through connections of its own, so every coordinator shows all shards, whichever it leads. It
 * connects when it is first asked, and so costs nothing while nobody has looked. Kafka and ZooKeeper are
 * followed apart, so that either shows what it knows while the other is away.
 */
final class LiveView implements ClusterView {
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(2);

    /** Kafka's client tries for longer, but the page should not look current meanwhile. */
    private static final Duration LATE = Duration.ofSeconds(3);

    private static final int KEPT_VERDICTS = 16;

    private final Endpoint kafkaEndpoint;
    private final Endpoint zooKeeper;
    private final Board board = new Board();
    private final CountDownLatch asked = new CountDownLatch(1);
    private final AtomicLong heard = new AtomicLong();
    private final List<Thread> keepers;

    /** A result comes with its whole program, so one is fetched at a time. */
    private final Semaphore fetching = new Semaphore(1);

    private final Map<BlobRef, Verdict> verdicts = Collections.synchronizedMap(new LinkedHashMap<>() {
        @Override
        protected boolean removeEldestEntry(Map.Entry<BlobRef, Verdict> eldest) {
            return size() > KEPT_VERDICTS;
        }
    });

    private volatile @Nullable Kafka kafka;
    private volatile @Nullable Registry registry;
    private volatile @Nullable Roster roster;
    private volatile List<Problem> inspected = List.of();
    private volatile Map<Integer, String> leaders = Map.of();
    private volatile boolean knowsJobs;
    private volatile long kafkaAnsweredAt;
    private volatile String kafkaProblem = "Reading the cluster's jobs\u2026";
    private volatile String zooKeeperProblem = "Asking ZooKeeper for the workers\u2026";

    /** Follows a server for good, and leaves in {@code parts} what must be closed if it fails. */
    private interface Session {
        void run(Deque<AutoCloseable> parts) throws InterruptedException;
    }

    LiveView(Endpoint kafka, Endpoint zooKeeper) {
        this.kafkaEndpoint = kafka;
        this.zooKeeper = zooKeeper;
        keepers = List.of(
                ServiceThreads.start(
                        "dashboard-kafka",
                        () -> keep(this::followJobs, reason -> {
                            this.kafka = null;
                            kafkaProblem = reason;
                        })),
                ServiceThreads.start(
                        "dashboard-zookeeper", () -> keep(this::followWorkers, reason -> zooKeeperProblem = reason)),
                ServiceThreads.start(
                        "dashboard-problems", () -> keep(parts -> inspect(), reason -> inspected = List.of())));
    }

    private void keep(Session session, Consumer<String> failed) throws InterruptedException {
        asked.await();
        while (true) {
            Deque<AutoCloseable> parts = new ArrayDeque<>();
            try {
                session.run(parts);
            } catch (ClusterException e) {
                failed.accept(String.valueOf(e.getMessage()));
            } finally {
                Closing.all(parts);
            }
            Thread.sleep(CHECK_INTERVAL.toMillis());
        }
    }

    /** A server that is away is left to {@link #problem}. */
    private void inspect() throws InterruptedException {
        List<Problem> found = new ArrayList<>();
        Kafka brokers = kafka;
        Registry services = registry;
        if (brokers != null && kafkaProblem().isEmpty()) {
            found.addAll(brokers.problems());
            String idle = Staffing.IDLE_WORKERS.toString();
            if (board.jobs().stream().anyMatch(job -> job.status().note().equals(idle))) {
                found.add(Staffing.IDLE_WORKERS);
            }
            if (services != null && services.isConnected()) {
                leaders = services.leaders(brokers.shards());
                found.addAll(Staffing.ofLeaders(leaders, brokers.shards()));
            }
        }
        inspected = List.copyOf(found);
    }

    private void followWorkers(Deque<AutoCloseable> parts) throws InterruptedException {
        Registry connected = Registry.connect(zooKeeper);
        parts.push(connected);
        Roster workers = connected.watchWorkers();
        parts.push(workers);
        roster = workers;
        registry = connected;
        // Curator connects again by itself.
        new CountDownLatch(1).await();
    }

    private void followJobs(Deque<AutoCloseable> parts) throws InterruptedException {
        Kafka connected = Kafka.connect(kafkaEndpoint);
        parts.push(connected);
        int followed = connected.shards();
        followShards(connected, 0, followed, parts);
        kafkaAnsweredAt = System.nanoTime();
        kafka = connected;
        knowsJobs = true;
        kafkaProblem = "";
        while (true) {
            Thread.sleep(CHECK_INTERVAL.toMillis());
            try {
                // A missing topic is no outage, and the inspection names it.
                if (Stream.of(Topic.STATE, Topic.JOBS).map(connected::absenceOf).allMatch(Optional::isEmpty)) {
                    connected.end(connected.log(Topic.STATE, 0));
                    int shards = connected.refreshShards();
                    if (shards > followed) {
                        followShards(connected, followed, shards, parts);
                        followed = shards;
                    }
                }
                kafkaAnsweredAt = System.nanoTime();
                kafkaProblem = "";
            } catch (ClusterException e) {
                kafkaProblem = String.valueOf(e.getMessage());
            }
        }
    }

    private void followShards(Kafka connected, int from, int to, Deque<AutoCloseable> parts)
            throws InterruptedException {
        // The states first, or every job that has ended would seem for a moment to be queued.
        for (Topic topic : List.of(Topic.STATE, Topic.JOBS)) {
            List<Log> logs = IntStream.range(from, to)
                    .mapToObj(shard -> connected.log(topic, shard))
                    .toList();
            Consumer<LogEntry> hear = topic == Topic.STATE ? board::hearState : board::hearRequest;
            Follower follower = Follower.committed(connected, logs, hear.andThen(entry -> heard.incrementAndGet()));
            parts.push(follower);
            // A long history is read to its end. A dead leader's open transaction, which stops the reader, is not
            // waited for.
            long before;
            do {
                before = heard.get();
            } while (!follower.catchUp() && heard.get() > before);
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
    public boolean knowsJobs() {
        return knowsJobs;
    }

    @Override
    public Optional<List<WorkerInfo>> workers() {
        return Optional.ofNullable(roster).map(Roster::workers);
    }

    @Override
    public String problem() {
        return Stream.of(kafkaProblem(), zooKeeperProblem())
                .filter(problem -> !problem.isEmpty())
                .collect(Collectors.joining("\n"));
    }

    private String kafkaProblem() {
        boolean late = kafka != null
                && System.nanoTime() - kafkaAnsweredAt
                        > CHECK_INTERVAL.plus(LATE).toNanos();
        return late && kafkaProblem.isEmpty()
                ? "Kafka does not answer. Jobs wait for it, and the list of jobs may be out of date."
                : kafkaProblem;
    }

    private String zooKeeperProblem() {
        Registry connected = registry;
        if (connected == null) {
            return zooKeeperProblem;
        }
        return connected.isConnected()
                ? ""
                : "ZooKeeper does not answer. Jobs wait for it, and the list of workers may be out of date.";
    }

    @Override
    public List<Problem> problems() {
        List<Problem> staffing =
                workers().map(known -> Staffing.ofBuilds(known, leaders)).orElse(List.of());
        return Stream.concat(inspected.stream(), staffing.stream()).toList();
    }

    @Override
    public Optional<Verdict> verdict(BlobRef result) {
        Kafka connected = kafka;
        if (connected != null && kafkaProblem().isEmpty() && !verdicts.containsKey(result) && fetching.tryAcquire()) {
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
        keepers.forEach(ServiceThreads::stop);
    }
}
