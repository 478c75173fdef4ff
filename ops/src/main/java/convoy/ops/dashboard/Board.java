package convoy.ops.dashboard;

import convoy.cluster.kafka.LogEntry;
import convoy.cluster.kafka.ShardGrowth;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.JobRequest;
import convoy.common.cluster.message.JobStatus;
import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.TimelinePage;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The jobs of all shards, as the topics tell them. It keeps those that are unfinished, and as many of the latest ended
 * ones as its limits allow. Thread-safe.
 */
final class Board {
    static final int MAX_ENDED = 10_000;
    private static final long MAX_PAGE_BYTES = 64 << 20;

    private final Map<JobId, JobStatus> statuses = new HashMap<>();
    private final Map<JobId, Map<Integer, KnownJob.Page>> pages = new HashMap<>();
    private final NavigableSet<JobStatus> ended = new TreeSet<>(Comparator.comparingLong(JobStatus::updatedMillis)
            .thenComparing(status -> status.id().toString()));

    /** Submissions that no leader has answered. They are apart, so that they cannot bring a forgotten job back. */
    private final Map<JobId, JobStatus> unseen = new HashMap<>();

    private long forgottenToMillis = Long.MIN_VALUE;
    private long pageBytes;

    /** Takes a record of the jobs topic. */
    synchronized void hearRequest(LogEntry entry) {
        if (Messages.decode(entry.value(), JobRequest.class) instanceof JobRequest.Submit submit
                && !statuses.containsKey(submit.id())
                && submit.submittedMillis() > forgottenToMillis) {
            unseen.putIfAbsent(submit.id(), JobStatus.queued(submit, "no coordinator has seen the job yet"));
        }
    }

    /** Takes a record of the state topic. */
    synchronized void hearState(LogEntry entry) {
        if (ShardGrowth.isMark(entry)) {
            return;
        }
        Optional<TimelinePage.Key> key = TimelinePage.Key.tryParse(entry.key());
        if (entry.isDeletion()) {
            JobId.tryParse(entry.key()).ifPresent(this::forget);
        } else if (key.isPresent()) {
            KnownJob.Page page = KnownJob.Page.of(entry.value());
            KnownJob.Page old = pages.computeIfAbsent(key.get().job(), job -> new TreeMap<>())
                    .put(key.get().number(), page);
            pageBytes += page.encoded().length - (old == null ? 0 : old.encoded().length);
        } else {
            JobStatus status = Messages.decode(entry.value(), JobStatus.class);
            unseen.remove(status.id());
            Optional.ofNullable(statuses.put(status.id(), status)).ifPresent(ended::remove);
            if (status.hasEnded()) {
                ended.add(status);
            }
        }
        while (ended.size() > MAX_ENDED || (pageBytes > MAX_PAGE_BYTES && !ended.isEmpty())) {
            forgottenToMillis =
                    Math.max(forgottenToMillis, ended.first().request().submittedMillis());
            forget(ended.first().id());
        }
    }

    private void forget(JobId id) {
        unseen.remove(id);
        Optional.ofNullable(statuses.remove(id)).ifPresent(ended::remove);
        Optional.ofNullable(pages.remove(id))
                .ifPresent(gone -> gone.values().forEach(page -> pageBytes -= page.encoded().length));
    }

    synchronized List<KnownJob> jobs() {
        return Stream.concat(statuses.values().stream(), unseen.values().stream())
                .map(this::withPages)
                .toList();
    }

    synchronized Optional<KnownJob> find(JobId id) {
        return Optional.ofNullable(statuses.getOrDefault(id, unseen.get(id))).map(this::withPages);
    }

    private KnownJob withPages(JobStatus status) {
        return new KnownJob(
                status, List.copyOf(pages.getOrDefault(status.id(), Map.of()).values()));
    }
}
