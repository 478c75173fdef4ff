package convoy.common.cluster.message;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A part of the story of a job's tasks. It lies in the state topic beside the job's status, and is written again
 * whenever it changes. Pages are small, so that costs the same for a job of any size. Times are the leader's.
 *
 * @param start which of the job's starts it belongs to, counted as in {@link JobStatus#starts}
 * @param startedMillis when that start was
 * @param hits with {@code misses}, this page's part of the job's look-ups in the cluster's cache
 * @param turns in order of time, and continued on the next page. A start begins as the coordinator's turn
 */
public record TimelinePage(int start, long startedMillis, int hits, int misses, List<Span> spans, List<Turn> turns) {
    /** As 0.1.0 stored it. That did not say when linking ended, so a start that needed workers is all theirs. */
    public TimelinePage(int start, long startedMillis, int hits, int misses, List<Span> spans) {
        this(
                start,
                startedMillis,
                hits,
                misses,
                spans,
                misses > 0 ? List.of(new Turn(startedMillis, true)) : List.of());
    }

    /** From this moment the job has tasks that workers have yet to answer, or has none and is with its coordinator. */
    public record Turn(long millis, boolean workers) {}

    public enum Outcome {
        RUNNING,
        FINISHED,
        /** It was compiled once for this job and another. */
        SHARED,
        CRASHED,
        LOST,
        /** No worker took it in time, and it was published again. */
        UNTAKEN,
        /** Its result was no longer needed. */
        WITHDRAWN
    }

    /**
     * One attempt at a task.
     *
     * @param worker empty if none is known to have taken it
     * @param endMillis means nothing while it is running
     * @param hedge whether it is the copy of a straggler
     * @param note why it gave no result
     */
    public record Span(
            String label,
            String worker,
            long startMillis,
            long endMillis,
            Outcome outcome,
            boolean hedge,
            String note) {}

    /** Names a page in the state topic. */
    public record Key(JobId job, int number) {
        private static final Pattern TEXT = Pattern.compile("(.+)/(\\d{1,4})");

        public static Optional<Key> tryParse(String text) {
            Matcher parts = TEXT.matcher(text);
            return parts.matches()
                    ? JobId.tryParse(parts.group(1)).map(job -> new Key(job, Integer.parseInt(parts.group(2))))
                    : Optional.empty();
        }

        @Override
        public String toString() {
            return job + "/" + number;
        }
    }
}
