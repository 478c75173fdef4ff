package convoy.worker.service;

import convoy.cluster.ServiceThreads;
import convoy.cluster.child.TaskStep;
import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.LogEntry;
import convoy.cluster.kafka.TaskSource;
import convoy.cluster.zookeeper.Presence;
import convoy.cluster.zookeeper.Registry;
import convoy.cluster.zookeeper.Seat;
import convoy.common.cluster.ClusterException;
import convoy.common.cluster.Problem;
import convoy.common.cluster.message.Assignment;
import convoy.common.cluster.message.Attempt;
import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.WorkerInfo;
import convoy.common.codec.CodecException;
import convoy.common.store.Cache;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a task whenever a slot is free. */
public final class WorkerService implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerService.class);
    private static final Duration POLL = Duration.ofMillis(200);
    private static final int SLOTS_PER_BATCHED_TASK = 8;
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private final String id = newId();
    private final Kafka kafka;
    private final WorkerSettings settings;
    private final MeterRegistry meters;
    private final TaskSlots slots;
    private final Set<TaskRun> runs = ConcurrentHashMap.newKeySet();
    private final Withdrawals withdrawals;
    private final Starvation starvation;
    private final Hunger hunger = new Hunger(System::nanoTime);

    private final Seat seat;
    private final Presence presence;
    private final Thread taker;
    private final Thread pulse;
    private volatile boolean draining;
    private boolean declined;
    private boolean offered;

    /**
     * The caller keeps ownership of the connections.
     *
     * @param local the cache on this host
     * @param steps makes the compile step from the cache that it should use
     */
    public WorkerService(
            Kafka kafka,
            Registry registry,
            Cache local,
            Function<Cache, TaskStep> steps,
            WorkerSettings settings,
            MeterRegistry meters)
            throws InterruptedException {
        this.kafka = kafka;
        this.settings = settings;
        this.meters = meters;

        seat = registry.takeSeat(settings.pool(), settings.slots());
        starvation = new Starvation(kafka, seat.pool());
        TaskSource source = join();
        withdrawals = new Withdrawals(kafka, seat.pool());
        slots = new TaskSlots(settings.slots(), steps.apply(new TieredCache(local, kafka, runs)), kafka.blobs());
        Gauge.builder("convoy.worker.slots", settings::slots).register(meters);
        Gauge.builder("convoy.worker.slots.busy", slots::busy).register(meters);
        presence = registry.announce(new WorkerInfo(id, seat.pool(), settings.slots()));
        if (!presence.await(Duration.ofSeconds(10))) {
            LOG.warn("ZooKeeper has not registered this worker yet; it gets no tasks until then");
        }
        taker = ServiceThreads.start("worker-taker", () -> takeTasks(source));
        pulse = ServiceThreads.start("worker-pulse", this::beat);
        LOG.info("worker {} joined pool {} with {} slots", id, seat.pool().name(), settings.slots());
    }

    /** Tells an operator where to look. The random part keeps a restarted container apart from its last life. */
    private static String newId() {
        String host;
        try {
            host = InetAddress.getLocalHost().getHostName().replaceAll("\\..*|[^\\w-]", "");
        } catch (UnknownHostException e) {
            host = "worker";
        }
        return host + "-" + ProcessHandle.current().pid() + "-"
                + UUID.randomUUID().toString().substring(0, 6);
    }

    /** Why this worker takes no tasks; empty if it does. */
    public List<Problem> problems() {
        return draining || !taker.isAlive()
                ? List.of(Problem.stopping("the worker is stopping", "start another"))
                : starvation.problems();
    }

    /** A large worker takes several tasks at a time. Those that find no free slot wait a fraction of a task's time. */
    private TaskSource join() {
        return kafka.join(seat.pool(), Math.max(1, settings.slots() / SLOTS_PER_BATCHED_TASK));
    }

    private void takeTasks(TaskSource first) throws InterruptedException {
        Optional<TaskSource> unused = Optional.of(first);
        while (!draining) {
            try (TaskSource source = unused.orElseGet(this::join)) {
                while (!draining) {
                    takeSome(source);
                }
            } catch (ClusterException e) {
                LOG.warn("leaving the pool for a moment: {}", e.getMessage());
                starvation.failed(e);
                Thread.sleep(draining ? 0 : PAUSE.toMillis());
            }
            unused = Optional.empty();
        }
    }

    /** Waits a short while at most. */
    private boolean awaitFewerRunsThan(int count) throws InterruptedException {
        synchronized (runs) {
            long deadline = System.nanoTime() + POLL.toNanos();
            while (runs.size() >= count && System.nanoTime() < deadline) {
                runs.wait(POLL.toMillis());
            }
            return runs.size() < count;
        }
    }

    private void takeSome(TaskSource source) throws InterruptedException {
        if (awaitFewerRunsThan(settings.slots())) {
            declined = false;
            offered = false;
            source.offerNext(POLL, this::take);
            starvation.polled(source.unanswered());
            hunger.polled(runs.size() < settings.slots(), offered, source.unanswered());
            if (declined) {
                // Let another worker get to it first.
                Thread.sleep(PAUSE.toMillis());
            }
        }
        hunger.tell(hungry -> presence.update(new WorkerInfo(id, seat.pool(), settings.slots(), hungry)));
    }

    private boolean take(LogEntry entry) {
        offered = true;
        Assignment assignment;
        try {
            assignment = Messages.decode(entry.value(), Assignment.class);
        } catch (CodecException e) {
            return setAside(entry, String.valueOf(e.getMessage()));
        }
        Attempt attempt = assignment.attempt();
        if (!attempt.pool().equals(seat.pool()) || !kafka.hasShard(attempt.job().shard())) {
            return setAside(entry, "it is meant for another pool or cluster");
        }
        if (withdrawals.contains(attempt)) {
            return true;
        }
        if (id.equals(assignment.avoid()) || draining) {
            declined = true;
            return false;
        }
        TaskRun run = new TaskRun(assignment, id, kafka, slots, settings.taskTimeout(), meters);
        runs.add(run);
        run.start(() -> {
            synchronized (runs) {
                runs.remove(run);
                runs.notifyAll();
            }
        });
        return true;
    }

    private boolean setAside(LogEntry entry, String reason) {
        LOG.warn("set aside {}@{}: {}", entry.log(), entry.offset(), reason);
        meters.counter("convoy.messages.rejected").increment();
        kafka.setAside(entry, reason, kafka);
        return true;
    }

    private void beat() throws InterruptedException {
        while (true) {
            Thread.sleep(settings.heartbeat().toMillis());
            for (TaskRun run : runs) {
                if (withdrawals.contains(run.attempt())) {
                    run.abandon("it was withdrawn");
                } else {
                    run.beat();
                }
            }
        }
    }

    /** Leaves the pool; running tasks go on. */
    public void stopTaking() {
        draining = true;
        LOG.info("worker {} is draining {} tasks", id, runs.size());
        presence.close();
        seat.close();
    }

    /** After {@link #stopTaking}, waits until the running tasks have been reported. */
    public void awaitIdle() throws InterruptedException {
        taker.join();
        while (!awaitFewerRunsThan(1)) {
            LOG.trace("still draining");
        }
    }

    /** Abandons the tasks that are still running. */
    @Override
    public void close() {
        draining = true;
        presence.close();
        seat.close();
        ServiceThreads.await(taker, Duration.ofSeconds(5));
        runs.forEach(run -> run.abandon("worker " + id + " was stopped"));
        ServiceThreads.stop(pulse);
        slots.close();
        withdrawals.close();
    }
}
