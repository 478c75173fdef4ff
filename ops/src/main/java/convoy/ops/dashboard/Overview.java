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
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The answer to {@code api/overview}. Its figures cover all jobs that the board holds, whatever the filter.
 *
 * @param history the jobs that ended in each of the last minutes, the present one last
 * @param matching how many jobs pass the filter; {@code jobs} has the first {@link #MAX_ROWS}
 */
record Overview(
        long now,
        String cluster,
        String problem,
        List<Problem> problems,
        Map<JobStatus.Phase, Long> counts,
        Tally tally,
        List<Minute> history,
        List<Line> queue,
        List<WorkerRow> workers,
        int matching,
        List<JobRow> jobs) {
    static final int MAX_ROWS = 1000;
    private static final int MINUTES = 30;

    /** The unfinished jobs of one submitter at one priority, and when the oldest of them was submitted. */
    record Line(String submitter, int priority, long queued, long running, long oldest) {}

    record Minute(long succeeded, long failed) {}

    /** {@code usable} says whether it has this process's build; {@code tasks} are the labels of those that it runs. */
    record WorkerRow(String id, String build, boolean usable, int memory, int slots, List<String> tasks) {}

    /** Empty texts let every job pass. */
    record Filter(String state, String text) {
        boolean passes(JobStatus job) {
            String wanted = text.strip().toLowerCase(Locale.ROOT);
            return (state.isEmpty() || state.equalsIgnoreCase(job.phase().name()))
                    && (wanted.isEmpty()
                            || Stream.of(
                                            job.id().toString(),
                                            job.request().name(),
                                            job.request().submitter(),
                                            job.note())
                                    .anyMatch(field ->
                                            field.toLowerCase(Locale.ROOT).contains(wanted)));
        }
    }

    /** Running jobs, then the queue from its head, then ended ones from the latest. */
    private static final Comparator<JobStatus> ORDER = Comparator.comparing(JobStatus::hasEnded)
            .thenComparing(job -> job.phase() != JobStatus.Phase.RUNNING)
            .thenComparingLong(job -> job.hasEnded()
                    ? -job.updatedMillis()
                    : -(long) job.request().priority())
            .thenComparingLong(job -> job.request().submittedMillis())
            .thenComparing(job -> job.id().token());

    static Overview of(ClusterView cluster, Filter filter, long now) {
        // The problem is read first, so that a half-read board never passes for a whole one.
        String problem = cluster.problem();
        List<KnownJob> jobs = cluster.board().jobs();
        List<JobStatus> statuses = jobs.stream().map(KnownJob::status).toList();
        List<KnownJob> matching = jobs.stream()
                .filter(job -> filter.passes(job.status()))
                .sorted(Comparator.comparing(KnownJob::status, ORDER))
                .toList();
        return new Overview(
                now,
                cluster.name(),
                problem,
                cluster.problems(),
                statuses.stream().collect(Collectors.groupingBy(JobStatus::phase, Collectors.counting())),
                jobs.stream().map(KnownJob::tally).reduce(Tally.NONE, Tally::plus),
                history(statuses, now),
                queue(statuses),
                workers(cluster.workers(), jobs),
                matching.size(),
                matching.stream().limit(MAX_ROWS).map(JobRow::of).toList());
    }

    private static List<Minute> history(List<JobStatus> jobs, long now) {
        Map<Long, List<JobStatus>> byAge = jobs.stream()
                .filter(JobStatus::hasEnded)
                .collect(Collectors.groupingBy(job -> Math.max(0, now / 60_000 - job.updatedMillis() / 60_000)));
        return LongStream.range(0, MINUTES)
                .mapToObj(minute -> byAge.getOrDefault(MINUTES - 1 - minute, List.of()))
                .map(ended -> new Minute(count(ended, JobStatus.Phase.SUCCEEDED), count(ended, JobStatus.Phase.FAILED)))
                .toList();
    }

    private static List<Line> queue(List<JobStatus> jobs) {
        return jobs.stream()
                .filter(job -> !job.hasEnded())
                .collect(Collectors.groupingBy(job ->
                        Map.entry(job.request().submitter(), job.request().priority())))
                .entrySet()
                .stream()
                .map(share -> new Line(
                        share.getKey().getKey(),
                        share.getKey().getValue(),
                        count(share.getValue(), JobStatus.Phase.QUEUED),
                        count(share.getValue(), JobStatus.Phase.RUNNING),
                        share.getValue().stream()
                                .mapToLong(job -> job.request().submittedMillis())
                                .min()
                                .orElseThrow()))
                .sorted(Comparator.comparingInt(Line::priority).reversed().thenComparing(Line::submitter))
                .limit(MAX_ROWS)
                .toList();
    }

    private static long count(List<JobStatus> jobs, JobStatus.Phase phase) {
        return jobs.stream().filter(job -> job.phase() == phase).count();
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
