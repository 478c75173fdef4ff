package convoy.ops.dashboard;

import convoy.common.BuildId;
import convoy.common.cluster.Problem;
import convoy.common.cluster.message.JobStatus;
import convoy.common.cluster.message.Pool;
import convoy.common.cluster.message.TimelinePage;
import convoy.common.cluster.message.WorkerInfo;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The answer to {@code api/overview}. Its figures cover all jobs that the board holds, whatever the filter,
 * unless they say otherwise.
 *
 * @param knowsJobs false while the jobs are being read, and none is listed or counted
 * @param workers null until they are known
 * @param found like {@code counts}, but of the jobs that pass the filter in all but their state
 * @param history the jobs that ended in each of the last minutes, the present one last
 * @param matching how many jobs pass the filter; {@code jobs} has the first {@link #MAX_ROWS}
 */
record Overview(
        long now,
        String cluster,
        String problem,
        List<Problem> problems,
        boolean knowsJobs,
        Map<JobState, Long> counts,
        Map<JobState, Long> found,
        List<String> submitters,
        Tally tally,
        List<Minute> history,
        List<Line> queue,
        @Nullable List<WorkerRow> workers,
        int matching,
        List<JobRow> jobs) {
    static final int MAX_ROWS = 1000;
    private static final int MINUTES = 30;

    /** The unfinished jobs of one submitter at one priority, and when the oldest of them was submitted. */
    record Line(String submitter, int priority, long waiting, long running, long oldest) {}

    record Minute(long succeeded, long failed) {}

    /** {@code usable} says whether it has this process's build; {@code tasks} are the labels of those that it runs. */
    record WorkerRow(String id, String build, boolean usable, int memory, int slots, List<String> tasks) {}

    /** Empty texts let every job pass. {@code submitter} is a whole name, and {@code text} a part of any field. */
    record Filter(String state, String submitter, String text) {
        boolean finds(JobStatus job) {
            String wanted = text.strip().toLowerCase(Locale.ROOT);
            return (submitter.isEmpty() || submitter.equals(job.request().submitter()))
                    && (wanted.isEmpty()
                            || Stream.of(
                                            job.id().toString(),
                                            job.request().name(),
                                            job.request().submitter(),
                                            job.note())
                                    .anyMatch(field ->
                                            field.toLowerCase(Locale.ROOT).contains(wanted)));
        }

        boolean admits(JobState actual) {
            return state.isEmpty() || state.equalsIgnoreCase(actual.name());
        }
    }

    /**
     * Jobs that have been started, then the queue from its head, then ended ones from the latest. A job keeps its place
     * while it goes back and forth between running and waiting for a worker.
     */
    private static final Comparator<JobStatus> ORDER = Comparator.comparing(JobStatus::hasEnded)
            .thenComparing(job -> job.phase() != JobStatus.Phase.RUNNING)
            .thenComparingLong(job -> job.hasEnded()
                    ? -job.updatedMillis()
                    : -(long) job.request().priority())
            .thenComparingLong(job -> job.request().submittedMillis())
            .thenComparing(job -> job.id().token());

    static Overview of(ClusterView cluster, Filter filter, long now) {
        Board board = cluster.board();
        // In this order, so that a half-read board never passes for a whole one, nor an unread one for healthy.
        String problem = cluster.problem();
        boolean knowsJobs = cluster.knowsJobs();
        List<KnownJob> jobs = knowsJobs ? board.jobs() : List.of();
        List<KnownJob> found =
                jobs.stream().filter(job -> filter.finds(job.status())).toList();
        List<KnownJob> matching = found.stream()
                .filter(job -> filter.admits(job.state()))
                .sorted(Comparator.comparing(KnownJob::status, ORDER))
                .toList();
        return new Overview(
                now,
                cluster.name(),
                problem,
                cluster.problems(),
                knowsJobs,
                counts(jobs),
                counts(found),
                submitters(jobs),
                jobs.stream().map(KnownJob::tally).reduce(Tally.NONE, Tally::plus),
                history(jobs, now),
                queue(jobs),
                cluster.workers().map(workers -> workers(workers, jobs)).orElse(null),
                matching.size(),
                matching.stream().limit(MAX_ROWS).map(JobRow::of).toList());
    }

    private static Map<JobState, Long> counts(List<KnownJob> jobs) {
        return jobs.stream().collect(Collectors.groupingBy(KnownJob::state, TreeMap::new, Collectors.counting()));
    }

    private static List<String> submitters(List<KnownJob> jobs) {
        return jobs.stream()
                .map(job -> job.status().request().submitter())
                .filter(name -> !name.isEmpty())
                .distinct()
                .sorted()
                .limit(MAX_ROWS)
                .toList();
    }

    private static List<Minute> history(List<KnownJob> jobs, long now) {
        Map<Long, List<KnownJob>> byAge = jobs.stream()
                .filter(job -> job.status().hasEnded())
                .collect(Collectors.groupingBy(
                        job -> Math.max(0, now / 60_000 - job.status().updatedMillis() / 60_000)));
        return LongStream.range(0, MINUTES)
                .mapToObj(minute -> byAge.getOrDefault(MINUTES - 1 - minute, List.of()))
                .map(ended -> new Minute(count(ended, JobState.SUCCEEDED), count(ended, JobState.FAILED)))
                .toList();
    }

    private static List<Line> queue(List<KnownJob> jobs) {
        return jobs.stream()
                .filter(job -> !job.status().hasEnded())
                .collect(Collectors.groupingBy(job -> Map.entry(
                        job.status().request().submitter(),
                        job.status().request().priority())))
                .entrySet()
                .stream()
                .map(share -> new Line(
                        share.getKey().getKey(),
                        share.getKey().getValue(),
                        count(share.getValue(), JobState.WAITING),
                        count(share.getValue(), JobState.RUNNING),
                        share.getValue().stream()
                                .mapToLong(job -> job.status().request().submittedMillis())
                                .min()
                                .orElseThrow()))
                .sorted(Comparator.comparingInt(Line::priority).reversed().thenComparing(Line::submitter))
                .limit(MAX_ROWS)
                .toList();
    }

    private static long count(List<KnownJob> jobs, JobState state) {
        return jobs.stream().filter(job -> job.state() == state).count();
    }

    private static List<WorkerRow> workers(List<WorkerInfo> workers, List<KnownJob> jobs) {
        // An attempt that several jobs wait for is in the timeline of each.
        Map<String, List<String>> tasks = jobs.stream()
                .flatMap(KnownJob::running)
                .distinct()
                .collect(Collectors.groupingBy(
                        TimelinePage.Span::worker, Collectors.mapping(TimelinePage.Span::label, Collectors.toList())));
        return workers.stream()
                .sorted(Comparator.comparing(WorkerInfo::id))
                .map(worker -> new WorkerRow(
                        worker.id(),
                        Pool.abbreviate(worker.pool().build()),
                        worker.pool().build().equals(BuildId.current().hex()),
                        worker.pool().memoryMiB(),
                        worker.slots(),
                        tasks.getOrDefault(worker.id(), List.of())))
                .toList();
    }
}
