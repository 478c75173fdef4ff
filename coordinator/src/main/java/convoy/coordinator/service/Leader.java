package convoy.coordinator.service;

import static java.util.Objects.requireNonNull;

import convoy.cluster.ServiceThreads;
import convoy.cluster.kafka.FencedWriter;
import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.Log;
import convoy.cluster.kafka.LogEntry;
import convoy.cluster.kafka.LogReader;
import convoy.cluster.kafka.Topic;
import convoy.cluster.zookeeper.Staffing;
import convoy.common.ContentKey;
import convoy.common.ConvoyException;
import convoy.common.cluster.ClusterException;
import convoy.common.cluster.Limits;
import convoy.common.cluster.Problem;
import convoy.common.cluster.message.Assignment;
import convoy.common.cluster.message.Attempt;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.JobRequest;
import convoy.common.cluster.message.JobStatus;
import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.Report;
import convoy.common.cluster.message.TimelinePage;
import convoy.common.cluster.message.Withdrawal;
import convoy.common.codec.CodecException;
import convoy.common.job.Diagnostic;
import convoy.common.store.BlobRef;
import io.micrometer.core.instrument.Gauge;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One term as the leader of a shard. A single thread owns all its state; other threads post events to it. When anything
 * fails the term ends, and the next leader starts again from Kafka.
 */
final class Leader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Leader.class);
    private static final long TICK_MILLIS = 100;
    private static final Duration STALL = Duration.ofSeconds(2);

    /** A job that takes its coordinator down with it must not do so for ever. */
    private static final int MAX_STARTS = 25;

    private final int shard;
    private final Facilities facilities;
    private final Health health;
    private final Kafka kafka;
    private final Log requests;
    private final FencedWriter writer;
    private final Ledger ledger;
    private final Dispatcher dispatcher;
    private final Housekeeper housekeeper;
    private final LongSupplier clock = steadyClock();
    private final JobQueue queue = new JobQueue();
    private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();
    private final ExecutorService helpers = Executors.newFixedThreadPool(4);
    private final List<Gauge> gauges;
    private final AtomicInteger liveJobs = new AtomicInteger();
    private final AtomicInteger runningJobs = new AtomicInteger();
    private @Nullable Thread listener;
    private long readTo;
    private long lastTurn = System.nanoTime();

    Leader(int shard, Facilities facilities, Health health) {
        this.health = health;
        this.shard = shard;
        this.facilities = facilities;
        kafka = facilities.kafka();
        requests = kafka.log(Topic.JOBS, shard);
        writer = kafka.fence(shard);
        ledger = new Ledger(kafka.log(Topic.STATE, shard), writer);
        housekeeper = new Housekeeper(shard, facilities, ledger);
        dispatcher = new Dispatcher(facilities.settings().deadlines(), clock, new Outside(), facilities.meters());
        gauges = List.of(gauge("convoy.jobs.unfinished", liveJobs), gauge("convoy.jobs.running", runningJobs));
    }

    /** The time of day, but without its jumps. */
    private static LongSupplier steadyClock() {
        long offset = System.currentTimeMillis() - System.nanoTime() / 1_000_000;
        return () -> offset + System.nanoTime() / 1_000_000;
    }

    private Gauge gauge(String name, AtomicInteger value) {
        return Gauge.builder(name, value::get)
                .tag("shard", String.valueOf(shard))
                .register(facilities.meters());
    }

    /** Reads everything up to now before any job starts, so that cancellations and priorities are known. */
    void recover() throws InterruptedException {
        // An ending that we missed would be written again.
        kafka.leaveDroppedBrokers();
        Log state = kafka.log(Topic.STATE, shard);
        Log results = kafka.log(Topic.RESULTS, shard);
        long heardTo = kafka.read(reader -> {
            reader.scan(state, kafka.start(state), kafka.end(state), entry -> guard(entry, ledger::restore));
            readTo = reader.scan(requests, kafka.start(requests), kafka.end(requests), this::receive);
            // Recent reports tell which of the last leader's tasks are running, or have just finished.
            return reader.scan(
                    results, kafka.youngerThan(results, Dispatcher.MEMORY), kafka.end(results), this::receive);
        });
        facilities.cache().catchUp();
        Map<Log, Long> offsets = Map.of(requests, readTo, results, heardTo);
        listener = ServiceThreads.start("shard-" + shard + "-listener", () -> listen(offsets));
    }

    /** Returns false as soon as the leadership is lost. */
    boolean runFor(Duration time, BooleanSupplier isLeader) throws InterruptedException {
        long end = System.nanoTime() + time.toNanos();
        while (System.nanoTime() < end) {
            Runnable first = events.poll(TICK_MILLIS, TimeUnit.MILLISECONDS);
            if (!isLeader.getAsBoolean()) {
                return false;
            }
            if (first != null) {
                List<Runnable> batch = new ArrayList<>(List.of(first));
                events.drainTo(batch);
                batch.forEach(Runnable::run);
            }
            turn();
        }
        return true;
    }

    private void turn() {
        if (System.nanoTime() - lastTurn > STALL.toNanos()) {
            dispatcher.excuseSilence();
        }
        lastTurn = System.nanoTime();
        Fleet fleet = facilities.fleet();
        explainWait(fleet);
        dispatcher.advance(fleet);
        Map<Share, Integer> backlog = dispatcher.backlog();
        Stream.generate(() -> queue.next(backlog, fleet.window(fleet.slots())))
                .takeWhile(Optional::isPresent)
                .forEach(job -> start(job.orElseThrow()));
        ledger.flush();
        housekeeper.runIfDue(readTo);
        liveJobs.set(ledger.live().size());
        runningJobs.set(queue.running());
    }

    private void explainWait(Fleet fleet) {
        Optional<Problem> problem = Staffing.ofWorkers(
                        fleet.workers(), facilities.settings().build())
                .stream()
                .findAny();
        if (problem.isEmpty() && dispatcher.isUnheeded()) {
            problem = Optional.of(health.whyUntaken(kafka.shards()));
            ledger.explainWait(problem.get().toString());
        } else {
            ledger.explainWait(problem.map(Problem::cause).orElse(""));
        }
        health.report(shard, ledger.live().isEmpty() ? Optional.empty() : problem);
    }

    private void listen(Map<Log, Long> offsets) {
        try (LogReader reader = kafka.eagerReader()) {
            reader.follow(offsets);
            while (!Thread.currentThread().isInterrupted()) {
                List<LogEntry> entries = reader.poll(Duration.ofSeconds(1));
                events.add(() -> entries.forEach(this::receive));
            }
        } catch (RuntimeException e) {
            events.add(() -> {
                throw e;
            });
        }
    }

    private void receive(LogEntry entry) {
        if (entry.log().equals(requests)) {
            readTo = entry.offset() + 1;
            guard(entry, this::obey);
        } else {
            guard(entry, report -> dispatcher.hear(Messages.decode(report.value(), Report.class)));
        }
    }

    private void guard(LogEntry entry, Consumer<LogEntry> handler) {
        try {
            handler.accept(entry);
        } catch (CodecException e) {
            String reason = String.valueOf(e.getMessage());
            LOG.warn("set aside {}@{}: {}", entry.log(), entry.offset(), reason);
            facilities.meters().counter("convoy.messages.rejected").increment();
            kafka.setAside(entry, reason, writer);
            if (entry.log().equals(requests)) {
                refuseUnreadable(entry, reason);
            }
        }
    }

    /** A later release's client may be waiting for it. */
    private void refuseUnreadable(LogEntry entry, String reason) {
        BlobRef nothing = new BlobRef(ContentKey.of(), 0, "");
        JobId.tryParse(entry.key())
                .flatMap(id -> ledger.open(
                        new JobRequest.Submit(id, "", "", 0, System.currentTimeMillis(), nothing), entry.offset()))
                .ifPresent(job -> end(job, JobStatus.Phase.FAILED, "the coordinator " + reason, null));
    }

    private void obey(LogEntry entry) {
        JobRequest request = Messages.decode(entry.value(), JobRequest.class);
        if (request instanceof JobRequest.Submit submit) {
            ledger.open(submit, entry.offset()).ifPresent(this::enqueue);
        } else {
            ledger.find(request.id()).ifPresent(job -> end(job, JobStatus.Phase.CANCELLED, "", null));
        }
    }

    private void enqueue(LiveJob job) {
        Limits limits = facilities.settings().limits();
        try {
            limits.checkJobBytes(job.request.job().size());
            limits.checkRoomInQueue(ledger.live().size() - 1L);
        } catch (ConvoyException e) {
            end(job, JobStatus.Phase.FAILED, String.valueOf(e.getMessage()), null);
            return;
        }
        queue.add(job);
    }

    private void start(LiveJob job) {
        if (job.starts >= MAX_STARTS) {
            end(
                    job,
                    JobStatus.Phase.FAILED,
                    "the job was interrupted " + MAX_STARTS + " times; see the coordinators' logs",
                    null);
            return;
        }
        ledger.start(job);
        LOG.info(
                "job {}: started ({}, for {})",
                job.request.id(),
                printable(job.request.name()),
                printable(job.request.submitter()));
        job.run = new RunningJob(job.request, job.offset, shard, facilities, writer, helpers, new Observer(job));
        job.run.start();
    }

    /** A name must not be able to forge a line of the log. */
    private static String printable(String text) {
        return text.replaceAll("\\p{Cntrl}", " ");
    }

    private void end(LiveJob job, JobStatus.Phase phase, String note, @Nullable BlobRef result) {
        stop(job);
        queue.remove(job);
        ledger.end(job, job.status(phase, note, result), readTo);
        String outcome = phase.name().toLowerCase(Locale.ROOT);
        facilities.meters().counter("convoy.jobs.ended", "outcome", outcome).increment();
        LOG.info("job {}: {} {}", job.request.id(), outcome, printable(Messages.clip(note, 300)));
    }

    private static void stop(LiveJob job) {
        if (job.run != null) {
            job.run.stop();
            job.run = null;
        }
    }

    @Override
    public void close() {
        ledger.live().forEach(Leader::stop);
        if (listener != null) {
            listener.interrupt();
        }
        helpers.shutdownNow();
        writer.close();
        gauges.forEach(facilities.meters()::remove);
    }

    private final class Outside implements Dispatcher.Surroundings {
        @Override
        public void publish(Assignment assignment) {
            Attempt attempt = assignment.attempt();
            writer.send(kafka.inletOf(attempt.pool()), attempt.key().hex(), Messages.encode(assignment));
        }

        @Override
        public void withdraw(Attempt attempt) {
            // Only a pool that has workers of this build is sure to have the topic.
            if (facilities.fleet().slots(attempt.pool()) > 0) {
                writer.send(
                        kafka.withdrawalsOf(attempt.pool()),
                        attempt.key().hex(),
                        Messages.encode(new Withdrawal(attempt.id())));
            }
        }

        @Override
        public boolean isLive(JobId job) {
            return ledger.find(job).isPresent();
        }

        @Override
        public void record(JobId id, Attempt attempt, TimelinePage.Span span) {
            ledger.find(id)
                    .filter(job -> job.timeline != null && job.timeline.record(attempt.id(), span))
                    .ifPresent(ledger::touch);
        }
    }

    /** Carries a run's news to the leader's thread, where it is dropped if the run has been stopped since. */
    private final class Observer implements RunningJob.Listener {
        private final LiveJob job;
        private final int start;

        Observer(LiveJob job) {
            this.job = job;
            start = job.starts;
        }

        private void post(Runnable event) {
            events.add(() -> {
                if (job.run != null && job.starts == start) {
                    event.run();
                }
            });
        }

        @Override
        public void report(String step, int done, int total) {
            post(() -> {
                job.progress(step, done, total);
                ledger.touch(job);
            });
        }

        @Override
        public void diagnosed(List<Diagnostic> diagnostics) {
            post(() -> {
                job.warn(diagnostics);
                ledger.touch(job);
            });
        }

        @Override
        public void lookedUp(boolean hit) {
            facilities
                    .meters()
                    .counter("convoy.cache.lookups", "result", hit ? "hit" : "miss")
                    .increment();
            post(() -> {
                requireNonNull(job.timeline).lookedUp(hit);
                ledger.touch(job);
            });
        }

        @Override
        public void claimed(Claim claim) {
            post(() -> {
                job.linking = false;
                requireNonNull(job.timeline).asked(clock.getAsLong());
                ledger.touch(job);
                var unused = claim.outcome().whenComplete((outcome, cancellation) -> answered());
                dispatcher.add(claim);
            });
        }

        private void answered() {
            long now = clock.getAsLong();
            post(() -> {
                requireNonNull(job.timeline).answered(now);
                ledger.touch(job);
            });
        }

        @Override
        public void ended(JobStatus.Phase phase, String note, BlobRef result) {
            post(() -> end(job, phase, note, result));
        }

        @Override
        public void disrupted(ClusterException cause) {
            post(() -> {
                LOG.warn("job {}: queued again: {}", job.request.id(), cause.getMessage());
                stop(job);
                // If it was the writer that failed, this ends the term before the job can use up its starts.
                writer.commit();
                queue.add(job);
                ledger.touch(job);
            });
        }
    }
}
