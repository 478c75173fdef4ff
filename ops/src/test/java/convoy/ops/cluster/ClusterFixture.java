package convoy.ops.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.cluster.Closing;
import convoy.cluster.child.JobStep;
import convoy.cluster.child.TaskStep;
import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.Log;
import convoy.cluster.kafka.LogEntry;
import convoy.cluster.kafka.TopicLayout;
import convoy.common.cluster.Limits;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.Pool;
import convoy.common.job.JobResult;
import convoy.common.job.Task;
import convoy.common.job.TaskResult;
import convoy.common.store.BlobStore;
import convoy.common.store.Cache;
import convoy.coordinator.service.CoordinatorSettings;
import convoy.coordinator.service.Deadlines;
import convoy.ops.client.ConvoyClient;
import convoy.ops.client.Submission;
import convoy.ops.service.Services;
import convoy.ops.testing.SimpleSteps;
import convoy.worker.service.WorkerSettings;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** Gives each test an empty installation on real Kafka and ZooKeeper, with short deadlines and {@link SimpleSteps}. */
@Timeout(120)
abstract class ClusterFixture {
    static final Duration LONG = Duration.ofHours(1);
    static final Pool POOL = new Pool(SimpleSteps.BUILD, 64);
    static final Deadlines PATIENT = new Deadlines(LONG, LONG, LONG, LONG, LONG);

    final MeterRegistry meters = new SimpleMeterRegistry();

    /** The labels of the tasks that the default step has begun, in order. */
    final List<String> compiled = new CopyOnWriteArrayList<>();

    /** Tasks whose text starts with "hold" wait for this. */
    final CountDownLatch release = new CountDownLatch(1);

    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    TestServers servers;
    Kafka kafka;
    ConvoyClient client;

    TopicLayout layout() {
        return TopicLayout.DEFAULT;
    }

    @BeforeEach
    void createInstallation() throws InterruptedException {
        servers = TestServers.fresh();
        kafka = own(Kafka.connect(servers.kafka(), layout()));
        client = own(ConvoyClient.connect(servers.kafka()));
    }

    @AfterEach
    void stopEverything() {
        Closing.all(parts);
    }

    <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }

    Services services() {
        return own(new Services(servers.kafka(), servers.zooKeeper(), meters));
    }

    static CoordinatorSettings settings(Deadlines deadlines) {
        return new CoordinatorSettings(SimpleSteps.BUILD, Limits.DEFAULT, LONG, deadlines);
    }

    Services coordinator() throws InterruptedException {
        return coordinator(SimpleSteps::link, settings(PATIENT));
    }

    Services coordinator(JobStep step, CoordinatorSettings settings) throws InterruptedException {
        Services services = services();
        services.addCoordinator(step, settings);
        return services;
    }

    Services worker(int slots) throws InterruptedException {
        return worker(POOL, slots, cache -> this::compile);
    }

    Services worker(Pool pool, int slots, Function<Cache, TaskStep> steps) throws InterruptedException {
        Services services = services();
        services.addWorker(Cache.NONE, steps, new WorkerSettings(pool, slots, LONG, Duration.ofMillis(100)));
        return services;
    }

    TaskResult compile(Task task, BlobStore blobs) throws InterruptedException {
        compiled.add(task.label());
        if (task.label().startsWith("hold")) {
            release.await();
        }
        return SimpleSteps.compile(task, blobs);
    }

    JobId submit(String... modules) {
        return client.submit(SimpleSteps.job(modules), Submission.named("test"));
    }

    String programOf(JobId id) throws InterruptedException {
        JobResult result = client.await(id);
        assertThat(result.tpef()).as("%s", result.diagnostics()).isNotNull();
        return SimpleSteps.text(result.tpef());
    }

    String errorOf(JobId id) throws InterruptedException {
        JobResult result = client.await(id);
        assertThat(result.tpef()).isNull();
        return result.diagnostics().get(0).message();
    }

    List<LogEntry> entries(Log log) {
        List<LogEntry> entries = new ArrayList<>();
        kafka.read(reader -> reader.scan(log, kafka.start(log), reader.visibleEnd(log), entries::add));
        return entries;
    }

    double retries(String cause) {
        return meters.find("convoy.tasks.retried").tag("cause", cause).counters().stream()
                .mapToDouble(counter -> counter.count())
                .sum();
    }

    static void eventually(Callable<Boolean> condition) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(25))
                .pollInSameThread()
                .until(condition);
    }
}
