package convoy.coordinator.service;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Decides which job is linked next. Linking is put off until the workers are about to need the job's tasks. */
final class JobQueue {
    private static final int MAX_RUNNING = 512;
    private static final int MAX_LINKING = Math.max(4, Runtime.getRuntime().availableProcessors());

    /** Running jobs are held in memory, several times over while they are decoded. */
    private static final long MAX_RUNNING_BYTES = 128 << 20;

    /** In the order of their last turn. */
    private final Map<Share, NavigableMap<Long, LiveJob>> queued = new LinkedHashMap<>();

    private final Set<LiveJob> running = new HashSet<>();

    void add(LiveJob job) {
        running.remove(job);
        queued.computeIfAbsent(Share.of(job.request), share -> new TreeMap<>()).put(job.offset, job);
    }

    void remove(LiveJob job) {
        running.remove(job);
        queued.computeIfPresent(Share.of(job.request), (share, jobs) -> {
            jobs.remove(job.offset);
            return jobs.isEmpty() ? null : jobs;
        });
    }

    int running() {
        return running.size();
    }

    /**
     * Takes the job that should start now, if there is one.
     *
     * @param backlog unpublished tasks by share
     * @param enough a job waits while this many tasks would be served before its own
     */
    Optional<LiveJob> next(Map<Share, Integer> backlog, int enough) {
        if (queued.isEmpty()
                || running.size() >= MAX_RUNNING
                || running.stream().filter(job -> job.linking).count() >= MAX_LINKING) {
            return Optional.empty();
        }
        int priority = queued.keySet().stream().mapToInt(Share::priority).max().orElseThrow();
        int moreUrgent = backlog.entrySet().stream()
                .filter(tasks -> tasks.getKey().priority() > priority)
                .mapToInt(Map.Entry::getValue)
                .sum();
        Optional<LiveJob> next = queued.entrySet().stream()
                .filter(share -> share.getKey().priority() == priority
                        && moreUrgent + backlog.getOrDefault(share.getKey(), 0) < enough)
                .findFirst()
                .map(share -> share.getValue().firstEntry().getValue())
                .filter(this::fitsInMemory);
        next.ifPresent(this::start);
        return next;
    }

    private boolean fitsInMemory(LiveJob job) {
        long held =
                running.stream().mapToLong(other -> other.request.job().size()).sum();
        return running.isEmpty() || held + job.request.job().size() <= MAX_RUNNING_BYTES;
    }

    private void start(LiveJob job) {
        remove(job);
        Share share = Share.of(job.request);
        NavigableMap<Long, LiveJob> rest = queued.remove(share);
        if (rest != null) {
            queued.put(share, rest);
        }
        job.linking = true;
        running.add(job);
    }
}
