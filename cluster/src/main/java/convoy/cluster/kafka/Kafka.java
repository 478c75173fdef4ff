package convoy.cluster.kafka;

import convoy.cluster.ServiceThreads;
import convoy.common.cluster.ClusterException;
import convoy.common.cluster.Endpoint;
import convoy.common.cluster.Problem;
import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.Pool;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;

/** A process's connection to one installation. Thread-safe; failures are {@link ClusterException}s. */
public final class Kafka implements Appender, AutoCloseable {
    private static final int MAX_REJECTED_BYTES = 64 << 10;

    private final Clients clients;
    private final Admin admin;
    private final Topics topics;
    private final String namespace;
    private final AtomicInteger shards = new AtomicInteger();
    private final Producer<String, byte[]> producer;
    private final ReaderPool readers;
    private final Blobs blobs;
    private final @Nullable BrokerWatch brokers;
    private final @Nullable Thread watcher;

    private Kafka(Endpoint endpoint, Clients clients, Admin admin, TopicLayout layout) {
        this.clients = clients;
        this.admin = admin;
        namespace = endpoint.namespace();
        topics = new Topics(clients, admin, namespace);
        TopicDescription jobs = topics.ensure(layout);
        shards.set(topics.usableShards(jobs.partitions().size()));
        // Without replicas, no other broker can take over a log.
        brokers = jobs.partitions().get(0).replicas().size() > 1 ? clients.watch(admin) : null;
        producer = clients.producer(Map.of());
        readers = new ReaderPool(() -> new LogReader(clients, LogReader.Mode.COMMITTED));
        blobs = new Blobs(this, new ReaderPool(() -> new LogReader(clients, LogReader.Mode.CHUNKS)));
        watcher = brokers == null ? null : ServiceThreads.start("broker-watch", brokers::run);
    }

    public static Kafka connect(Endpoint endpoint) {
        return connect(endpoint, TopicLayout.DEFAULT);
    }

    /** Creates the topics in this layout unless they exist. */
    public static Kafka connect(Endpoint endpoint, TopicLayout layout) {
        Clients clients = new Clients(endpoint);
        Admin admin = RenewedAdmin.of(clients);
        try {
            return new Kafka(endpoint, clients, admin, layout);
        } catch (RuntimeException e) {
            admin.close(Duration.ZERO);
            throw e;
        }
    }

    /** As many as were last seen. Shards can be added at any time, and never go. */
    public int shards() {
        return shards.get();
    }

    /** Asks Kafka how many there are now. */
    public int refreshShards() {
        int ofJobs = topics.partitions(Topic.JOBS);
        return ofJobs > shards() ? shards.accumulateAndGet(topics.usableShards(ofJobs), Math::max) : shards();
    }

    /** Asks Kafka only about a shard that it has not seen yet. */
    public boolean hasShard(int shard) {
        return shard < shards() || shard < refreshShards();
    }

    public ShardGrowth growth() {
        return new ShardGrowth(this, clients, admin, topics);
    }

    /** Throws unless some broker answers. */
    public void ping() {
        clients.liveBrokers(admin);
    }

    /** Call this before believing that a record is not there: a broker that was dropped lacks the latest ones. */
    public void leaveDroppedBrokers() {
        if (brokers != null) {
            brokers.askAll();
        }
    }

    /** Whether a question that has just failed may succeed soon: the topics have replicas, and some broker answers. */
    public boolean canFailOver() {
        return brokers != null && brokers.askAll();
    }

    /** Kafka's client says much the same of a missing topic, a lost partition and an outage. This tells them apart. */
    public ClusterException withCause(ClusterException failure) {
        if (!failure.isPassing() || Thread.currentThread().isInterrupted() || !clients.anyBrokerAnswers()) {
            return failure;
        }
        String causes = problems().stream()
                .filter(Problem::stopsWork)
                .map(Problem::toString)
                .collect(Collectors.joining(". "));
        return causes.isEmpty() ? failure : ClusterException.passing(causes, failure);
    }

    /** Creates the topics that have been deleted, and adds the replicas that the layout asks for. */
    public void repair(TopicLayout layout) {
        topics.repair(layout);
    }

    /** What a quick {@link Inspection} finds now, as far as this user may look. An outage is a problem too. */
    public List<Problem> problems() {
        try {
            return Inspection.run(clients, admin, namespace, false).problems();
        } catch (ClusterException e) {
            return List.of(outage(e));
        }
    }

    /** Ask this first: other questions about a deleted topic time out as if Kafka were away. */
    public Optional<Problem> absenceOf(Topic topic) {
        return topics.has(topic) ? Optional.empty() : Optional.of(TopicChecks.absence(List.of(topics.name(topic))));
    }

    public static Problem outage(ClusterException failure) {
        return Problem.stopping(String.valueOf(failure.getMessage()), "see that the brokers run and admit this user");
    }

    public Log log(Topic topic, int partition) {
        return new Log(topics.name(topic), partition);
    }

    public Log tasksOf(Pool pool) {
        return new Log(topics.tasksOf(pool), 0);
    }

    /** Where to write a pool's tasks. If someone has added partitions, Kafka has put workers at each of them. */
    public Log inletOf(Pool pool) {
        return new Log(topics.tasksOf(pool), Log.BY_KEY);
    }

    public Log withdrawalsOf(Pool pool) {
        return new Log(topics.withdrawalsOf(pool), 0);
    }

    public Blobs blobs() {
        return blobs;
    }

    @Override
    public CompletableFuture<Long> append(Log log, String key, byte @Nullable [] value) {
        return clients.append(producer, log, key, value);
    }

    /** Keeps a malformed record where an operator can look at it. The key says where it was and what is wrong. */
    public void setAside(LogEntry entry, String reason, Appender through) {
        through.send(
                log(Topic.REJECTED, 0),
                entry.log() + "@" + entry.offset() + ": " + Messages.clip(reason, 500),
                Arrays.copyOf(entry.value(), Math.min(entry.value().length, MAX_REJECTED_BYTES)));
    }

    /** Takes over a shard: whoever wrote for it before can write no more. */
    public FencedWriter fence(int shard) {
        return new FencedWriter(clients, namespace + ".shard-" + shard);
    }

    /** Joins a pool's share group, and creates its topic if need be. {@code batch} is the most tasks taken at once. */
    public TaskSource join(Pool pool, int batch) {
        topics.ensurePool(pool, topics.replicas());
        return new TaskSource(clients, topics.tasksOf(pool), topics.groupOf(pool), batch);
    }

    /** Creates a pool's topics again if one has been deleted. The members need not join again. */
    public void restorePool(Pool pool) {
        if (!topics.hasPool(pool)) {
            topics.ensurePool(pool, topics.replicas());
        }
    }

    /** A reader that sees records at once, whether or not their transaction will commit. */
    public LogReader eagerReader() {
        return reader(LogReader.Mode.EAGER);
    }

    /** A reader of committed records, for one who keeps it. */
    public LogReader committedReader() {
        return reader(LogReader.Mode.COMMITTED);
    }

    LogReader reader(LogReader.Mode mode) {
        return new LogReader(clients, mode);
    }

    /** Lends a reader of committed records. Its connections stay open for the next caller. */
    public <T> T read(Function<LogReader, T> use) {
        return readers.lend(use);
    }

    public long start(Log log) {
        return offset(log, OffsetSpec.earliest());
    }

    /** The offset that the next record will get. */
    public long end(Log log) {
        return offset(log, OffsetSpec.latest());
    }

    /** The offset before which every record is older than {@code age}. */
    public long youngerThan(Log log, Duration age) {
        long end = end(log);
        long found = offset(log, OffsetSpec.forTimestamp(Math.max(0, System.currentTimeMillis() - age.toMillis())));
        return found < 0 ? end : found;
    }

    private long offset(Log log, OffsetSpec which) {
        return clients.call(
                "look at " + log,
                () -> admin.listOffsets(Map.of(log.asKafka(), which))
                        .partitionResult(log.asKafka())
                        .get()
                        .offset());
    }

    /** Deletes the records before an offset. */
    public void trim(Log log, long before) {
        if (before > start(log)) {
            clients.call(
                    "trim " + log,
                    () -> admin.deleteRecords(Map.of(log.asKafka(), RecordsToDelete.beforeOffset(before)))
                            .all()
                            .thenApply(done -> before)
                            .get());
        }
    }

    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        if (watcher != null) {
            watcher.interrupt();
        }
        producer.close(Duration.ofSeconds(2));
        admin.close(Duration.ZERO);
        readers.close();
        blobs.close();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
