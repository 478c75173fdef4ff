package convoy.worker.service;

import static java.util.Objects.requireNonNull;

import convoy.cluster.ServiceThreads;
import convoy.cluster.kafka.Appender;
import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.SharedCache;
import convoy.cluster.kafka.Topic;
import convoy.common.cluster.ClusterException;
import convoy.common.cluster.message.Assignment;
import convoy.common.cluster.message.Attempt;
import convoy.common.cluster.message.CacheEntry;
import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.Parcel;
import convoy.common.cluster.message.Report;
import convoy.common.job.Diagnostic;
import convoy.common.job.JobCodec;
import convoy.common.job.Task;
import convoy.common.job.TaskResult;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One attempt in one slot: fetch the inputs, run the step, store the result, report. */
final class TaskRun {
    private static final Logger LOG = LoggerFactory.getLogger(TaskRun.class);

    private final Assignment assignment;
    private final String worker;
    private final Kafka kafka;
    private final TaskSlots slots;
    private final Duration timeout;
    private final MeterRegistry meters;
    private final long startedAt = System.nanoTime();
    private @Nullable Thread thread;
    private boolean reported;
    private volatile String place = "";

    TaskRun(
            Assignment assignment,
            String worker,
            Kafka kafka,
            TaskSlots slots,
            Duration timeout,
            MeterRegistry meters) {
        this.assignment = assignment;
        this.worker = worker;
        this.kafka = kafka;
        this.slots = slots;
        this.timeout = timeout;
        this.meters = meters;
    }

    Attempt attempt() {
        return assignment.attempt();
    }

    List<CacheEntry> intermediates() {
        return assignment.intermediates();
    }

    synchronized void start(Runnable afterwards) {
        thread = ServiceThreads.start("task-of-" + attempt().job(), () -> {
            try {
                conclude(run());
            } finally {
                afterwards.run();
            }
        });
    }

    /** Shows the leader that the task is alive, unless its time is up. */
    void beat() {
        if (System.nanoTime() - startedAt > timeout.toNanos()) {
            cutShort(crashed("it ran for longer than the worker's limit of " + timeout.toSeconds() + " s"));
        } else {
            var unused = send(new Report.Running(attempt(), worker));
        }
    }

    void abandon(String reason) {
        cutShort(new Report.Abandoned(attempt(), reason));
    }

    private synchronized void cutShort(Report report) {
        if (!reported) {
            var unused = send(report);
            requireNonNull(thread).interrupt();
        }
    }

    private Report run() throws InterruptedException {
        try {
            // The leader must know before the work begins, or a task that kills its worker would never be charged.
            CompletableFuture<Long> announced = send(new Report.Running(attempt(), worker));
            Task task = JobCodec.decode(assignment.task(), Task.class);
            RecordingStore blobs = new RecordingStore(Stream.concat(
                            assignment.enclosed().stream(),
                            assignment.inputs().stream().map(slots::fetch))
                    .toList());
            Appender.await(announced);
            TaskResult result = slots.run(task, blobs, assignment.suspect() ? reached -> place = reached : null);
            byte[] parcel = Messages.encode(new Parcel(JobCodec.encode(result), blobs.outputs()));
            return new Report.Finished(
                    attempt(),
                    result.object() == null
                            ? kafka.blobs().putInCache(parcel, kafka)
                            : SharedCache.put(
                                    kafka,
                                    SharedCache.Section.OBJECTS,
                                    attempt().key(),
                                    parcel,
                                    kafka),
                    parcel.length <= Messages.MAX_ENCLOSED_BYTES ? parcel : null);
        } catch (ClusterException e) {
            return new Report.Abandoned(attempt(), String.valueOf(e.getMessage()));
        } catch (RuntimeException | Error e) {
            return crashed(Diagnostic.of("the worker", e).message());
        }
    }

    private Report crashed(String reason) {
        String reached = place;
        return new Report.Crashed(attempt(), Messages.clip(reached.isEmpty() ? reason : reached + ": " + reason, 4000));
    }

    private void conclude(Report report) {
        String outcome = report.getClass().getSimpleName().toLowerCase(Locale.ROOT);
        Duration took = Duration.ofNanos(System.nanoTime() - startedAt);
        meters.timer("convoy.worker.tasks", "outcome", outcome).record(took);
        LOG.info(
                "job {}: task {} {} after {} ms",
                attempt().job(),
                Messages.clip(attempt().key().hex(), 15),
                outcome,
                took.toMillis());
        // If this is lost the leader notices the silence. Closing the connection flushes it.
        var unused = send(report);
    }

    /** Nothing follows the last report: a late sign of life would make the leader wait for a ghost. */
    private synchronized CompletableFuture<Long> send(Report report) {
        if (reported) {
            return CompletableFuture.completedFuture(-1L);
        }
        reported = !(report instanceof Report.Running);
        return kafka.append(
                kafka.log(Topic.RESULTS, attempt().job().shard()),
                attempt().key().hex(),
                Messages.encode(report));
    }
}
