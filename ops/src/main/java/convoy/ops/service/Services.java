package convoy.ops.service;

import convoy.cluster.Closing;
import convoy.cluster.ServiceThreads;
import convoy.cluster.child.ChildCommand;
import convoy.cluster.child.IsolatedJobStep;
import convoy.cluster.child.IsolatedTaskStep;
import convoy.cluster.child.JobStep;
import convoy.cluster.child.TaskStep;
import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.Topic;
import convoy.cluster.zookeeper.Registry;
import convoy.common.cluster.ClusterException;
import convoy.common.cluster.Endpoint;
import convoy.common.cluster.Problem;
import convoy.common.cluster.message.Pool;
import convoy.common.store.Cache;
import convoy.coordinator.service.CoordinatorService;
import convoy.coordinator.service.CoordinatorSettings;
import convoy.ops.dashboard.AccessControl;
import convoy.ops.dashboard.Dashboard;
import convoy.worker.service.WorkerService;
import convoy.worker.service.WorkerSettings;
import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The coordinators and workers of this process. Each has its own connections, as it would on a host of its own. */
public final class Services implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Services.class);
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private final Endpoint kafkaEndpoint;
    private final Endpoint zooKeeper;
    private final MeterRegistry meters;
    private final Deque<AutoCloseable> parts = new ConcurrentLinkedDeque<>();
    private final List<Supplier<List<Problem>>> readiness = new CopyOnWriteArrayList<>();
    private final List<CoordinatorService> coordinators = new CopyOnWriteArrayList<>();
    private final List<WorkerService> workers = new CopyOnWriteArrayList<>();
    private int shards;

    public Services(Endpoint kafka, Endpoint zooKeeper, MeterRegistry meters) {
        this.kafkaEndpoint = kafka;
        this.zooKeeper = zooKeeper;
        this.meters = meters;
    }

    /** The real linker, in a child process. */
    public static JobStep isolatedLinker(int heapMiB) {
        return new IsolatedJobStep(new ChildCommand(CoordinatorChild.class, heapMiB, List.of()));
    }

    /** The real compiler, in child processes with their pool's memory. */
    public static Function<Cache, TaskStep> isolatedCompiler(Pool pool) {
        return cache -> new IsolatedTaskStep(new ChildCommand(WorkerChild.class, pool.memoryMiB(), List.of()), cache);
    }

    /**
     * Runs code that adds the services, and starts over while a server is away. Whatever was added before is stopped
     * for that.
     */
    public void startWithin(Duration patience, ServiceThreads.Body additions) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (true) {
            try {
                additions.run();
                return;
            } catch (ClusterException e) {
                if (!e.isPassing() || System.nanoTime() > deadline) {
                    throw e;
                }
                LOG.warn("trying again: {}", e.getMessage());
                close();
                List.of(readiness, coordinators, workers).forEach(List::clear);
                Thread.sleep(PAUSE.toMillis());
            }
        }
    }

    /** Takes ownership of the step. */
    public void addCoordinator(JobStep step, CoordinatorSettings settings) throws InterruptedException {
        own(step);
        Kafka kafka = connectKafka();
        coordinators.add(own(new CoordinatorService(
                kafka, connectZooKeeper(), step, settings, metersOf("coordinator-" + coordinators.size()))));
    }

    public void addWorker(Cache local, Function<Cache, TaskStep> steps, WorkerSettings settings)
            throws InterruptedException {
        Kafka kafka = connectKafka();
        WorkerService worker = own(new WorkerService(
                kafka, connectZooKeeper(), local, steps, settings, metersOf("worker-" + workers.size())));
        workers.add(worker);
        readiness.add(worker::problems);
    }

    /** A dashboard of the whole cluster, which the caller must close. */
    public Dashboard dashboard(AccessControl access) {
        return new Dashboard(kafkaEndpoint, zooKeeper, access);
    }

    /** Why work cannot flow through this process's services; empty if it can. */
    public List<Problem> obstacles() {
        try {
            return Stream.concat(
                            readiness.stream().flatMap(check -> check.get().stream()),
                            coordinators.stream().flatMap(coordinator -> coordinator.problems().stream()))
                    .filter(Problem::stopsWork)
                    .distinct()
                    .toList();
        } catch (ClusterException e) {
            return List.of(Kafka.outage(e));
        }
    }

    /** Waits until this process's coordinators, if it has any, lead all shards between them, or the time is up. */
    public void awaitLeaders(Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (!coordinators.isEmpty()
                && coordinators.stream()
                                .mapToInt(coordinator -> coordinator.shardsLed().size())
                                .sum()
                        < shards
                && System.nanoTime() < deadline) {
            Thread.sleep(20);
        }
    }

    /** Lets the workers finish what they have taken. */
    public void drain() throws InterruptedException {
        workers.forEach(WorkerService::stopTaking);
        for (WorkerService worker : workers) {
            worker.awaitIdle();
        }
    }

    @Override
    public void close() {
        Closing.all(parts);
    }

    private Kafka connectKafka() {
        Kafka kafka = own(Kafka.connect(kafkaEndpoint));
        shards = kafka.shards();
        readiness.add(() -> {
            Optional<Problem> absence = kafka.absenceOf(Topic.JOBS);
            if (absence.isEmpty()) {
                kafka.end(kafka.log(Topic.JOBS, 0));
            }
            return absence.stream().toList();
        });
        return kafka;
    }

    private Registry connectZooKeeper() throws InterruptedException {
        Registry registry = own(Registry.connect(zooKeeper));
        readiness.add(() -> registry.isConnected()
                ? List.of()
                : List.of(Problem.stopping(
                        "ZooKeeper at " + zooKeeper + " does not answer", "see that most of its servers run")));
        return registry;
    }

    private MeterRegistry metersOf(String service) {
        MeterRegistry tagged = new CompositeMeterRegistry(Clock.SYSTEM, List.of(meters));
        tagged.config().commonTags("service", service);
        return tagged;
    }

    private <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }
}
