package convoy.coordinator.service;

import convoy.cluster.kafka.BlobPosition;
import convoy.cluster.kafka.FencedWriter;
import convoy.cluster.kafka.Log;
import convoy.cluster.kafka.LogEntry;
import convoy.cluster.kafka.ShardGrowth;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.JobRequest;
import convoy.common.cluster.message.JobStatus;
import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.TimelinePage;
import convoy.common.store.BlobRef;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A shard's jobs, and their copy in the state topic, from which the next leader starts. For the leader's thread. */
final class Ledger {
    /** A job's arrival or start waits this long for company, so a quick job costs a single transaction. */
    private static final Duration BATCH = Duration.ofMillis(250);

    /** Mere progress waits longer, since a transaction costs Kafka more than a task does. */
    private static final Duration PROGRESS_BATCH = Duration.ofSeconds(1);

    /**
     * What is kept of an ended job until it expires.
     *
     * @param resultOffset where its result starts among the job blobs
     * @param requestOffset its last submission, which would start it again if it were forgotten before that is trimmed
     */
    private record Ended(long atMillis, long resultOffset, long requestOffset, int pages) {}

    private final Log state;
    private final FencedWriter writer;
    private final Map<JobId, LiveJob> live = new LinkedHashMap<>();
    private final Map<JobId, Ended> ended = new HashMap<>();
    private final Map<JobId, Integer> earlierStarts = new HashMap<>();
    private final Map<JobId, Integer> earlierPages = new HashMap<>();
    private final Set<LiveJob> changed = new LinkedHashSet<>();
    private String waitingFor = "";
    private long dueAt = System.nanoTime();

    Ledger(Log state, FencedWriter writer) {
        this.state = state;
        this.writer = writer;
    }

    /** Takes in a record that an earlier leader wrote. */
    void restore(LogEntry entry) {
        if (ShardGrowth.isMark(entry)) {
            return;
        }
        if (entry.isDeletion()) {
            JobId.tryParse(entry.key()).ifPresent(id -> {
                ended.remove(id);
                earlierPages.remove(id);
            });
            return;
        }
        Optional<TimelinePage.Key> page = TimelinePage.Key.tryParse(entry.key());
        if (page.isPresent()) {
            earlierPages.merge(page.get().job(), page.get().number() + 1, Math::max);
            return;
        }
        JobStatus status = Messages.decode(entry.value(), JobStatus.class);
        if (status.hasEnded()) {
            earlierStarts.remove(status.id());
            remember(status, -1, takeEarlierPages(status.id()));
        } else {
            earlierStarts.put(status.id(), status.starts());
        }
    }

    /** Returns nothing if the job is known already. */
    Optional<LiveJob> open(JobRequest.Submit request, long offset) {
        JobId id = request.id();
        Ended earlier = ended.computeIfPresent(
                id, (key, job) -> new Ended(job.atMillis(), job.resultOffset(), offset, job.pages()));
        if (earlier != null || live.containsKey(id)) {
            return Optional.empty();
        }
        LiveJob job = new LiveJob(
                request, offset, Objects.requireNonNullElse(earlierStarts.remove(id), 0), takeEarlierPages(id));
        live.put(id, job);
        announce(job);
        return Optional.of(job);
    }

    private int takeEarlierPages(JobId id) {
        return Objects.requireNonNullElse(earlierPages.remove(id), 0);
    }

    /** Counts a start of the job, and begins its timeline. */
    void start(LiveJob job) {
        writeTimeline(job);
        job.starts++;
        job.timeline = new Timeline(job.starts, System.currentTimeMillis(), job.pages());
        announce(job);
    }

    Optional<LiveJob> find(JobId id) {
        return Optional.ofNullable(live.get(id));
    }

    Collection<LiveJob> live() {
        return live.values();
    }

    /** Notes that the job has got further. */
    void touch(LiveJob job) {
        changed.add(job);
    }

    private void announce(LiveJob job) {
        touch(job);
        flushWithin(BATCH);
    }

    private void flushWithin(Duration time) {
        dueAt = Math.min(dueAt, System.nanoTime() + time.toNanos());
    }

    /** Says in every job's status what they all wait for, or nothing. */
    void explainWait(String reason) {
        if (!reason.equals(waitingFor)) {
            waitingFor = reason;
            live.values().forEach(this::announce);
        }
    }

    /** {@code readTo} is how far the shard's log has been read, and so bounds the job's repeated submissions. */
    void end(LiveJob job, JobStatus status, long readTo) {
        live.remove(status.id());
        changed.remove(job);
        remember(status, readTo - 1, job.pages());
        // No page may follow the last status: a successor learns their number on the way to it.
        writeTimeline(job);
        write(status);
        flushWithin(Duration.ZERO);
    }

    /** Commits what is due, together with whatever else the leader has written. */
    void flush() {
        if (System.nanoTime() >= dueAt) {
            for (LiveJob job : changed) {
                writeTimeline(job);
                write(job.status(job.run == null ? JobStatus.Phase.QUEUED : JobStatus.Phase.RUNNING, waitingFor, null));
            }
            changed.clear();
            writer.commit();
            dueAt = System.nanoTime() + PROGRESS_BATCH.toNanos();
        }
    }

    /** Forgets the jobs that ended before a time and whose submissions have been trimmed. */
    void expire(long beforeMillis, long trimmedTo) {
        ended.entrySet().removeIf(job -> {
            boolean expired =
                    job.getValue().atMillis() < beforeMillis && job.getValue().requestOffset() < trimmedTo;
            if (expired) {
                for (int page = 0; page < job.getValue().pages(); page++) {
                    writer.send(state, new TimelinePage.Key(job.getKey(), page).toString(), null);
                }
                writer.send(state, job.getKey().toString(), null);
                flushWithin(Duration.ZERO);
            }
            return expired;
        });
    }

    OptionalLong oldestLiveRequest() {
        return live.values().stream().mapToLong(job -> job.offset).min();
    }

    /** The offset of the first job blob that is still needed. */
    long oldestBlob() {
        long inputs = live.values().stream()
                .mapToLong(job -> offsetOf(job.request.job()))
                .min()
                .orElse(Long.MAX_VALUE);
        return ended.values().stream().mapToLong(Ended::resultOffset).reduce(inputs, Math::min);
    }

    private void remember(JobStatus status, long requestOffset, int pages) {
        ended.put(status.id(), new Ended(status.updatedMillis(), offsetOf(status.result()), requestOffset, pages));
    }

    private static long offsetOf(@Nullable BlobRef blob) {
        return Optional.ofNullable(blob)
                .flatMap(BlobPosition::of)
                .map(BlobPosition::first)
                .orElse(Long.MAX_VALUE);
    }

    private void writeTimeline(LiveJob job) {
        if (job.timeline != null) {
            job.timeline
                    .takeChanges()
                    .forEach((number, page) -> writer.send(
                            state, new TimelinePage.Key(job.request.id(), number).toString(), Messages.encode(page)));
        }
    }

    private void write(JobStatus status) {
        writer.send(state, status.id().toString(), Messages.encode(status));
    }
}
