package convoy.ops.dashboard;

import convoy.common.cluster.message.JobStatus;
import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.TimelinePage;
import convoy.common.job.Diagnostic;
import convoy.common.job.JobResult;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The answer to {@code api/jobs/ID}.
 *
 * @param starts when a leader began the job, each time
 * @param omitted how many more diagnostics there are
 */
record JobDetail(
        long now,
        JobRow job,
        List<Long> starts,
        List<Stretch> stretches,
        List<TimelinePage.Span> spans,
        List<Diagnostic> diagnostics,
        int omitted,
        JobResult.@Nullable Statistics statistics) {
    private static final int MAX_DIAGNOSTICS = 200;
    private static final int MAX_TEXT = 8000;

    static JobDetail of(KnownJob job, ClusterView cluster, long now) {
        JobStatus status = job.status();
        NavigableMap<Integer, Long> starts = new TreeMap<>();
        List<TimelinePage> pages =
                job.pages().stream().map(KnownJob.Page::decode).toList();
        pages.forEach(page -> starts.put(page.start(), page.startedMillis()));
        List<TimelinePage.Span> spans = new ArrayList<>();
        for (int i = 0; i < pages.size(); i++) {
            boolean current = job.isCurrent(job.pages().get(i));
            Map.Entry<Integer, Long> next = starts.higherEntry(pages.get(i).start());
            for (TimelinePage.Span span : pages.get(i).spans()) {
                spans.add(
                        current || span.outcome() != TimelinePage.Outcome.RUNNING ? span : cutOff(span, next, status));
            }
        }

        Optional<ClusterView.Verdict> verdict =
                Optional.ofNullable(status.result()).flatMap(cluster::verdict);
        List<Diagnostic> diagnostics = verdict.map(ClusterView.Verdict::diagnostics)
                .orElse(
                        status.phase() == JobStatus.Phase.FAILED
                                ? List.of(Diagnostic.error(status.note()))
                                : status.warnings());
        return new JobDetail(
                now,
                JobRow.of(job),
                List.copyOf(starts.values()),
                Stretch.of(job, pages, now),
                spans,
                diagnostics.stream()
                        .sorted(Comparator.comparing(Diagnostic::severity))
                        .limit(MAX_DIAGNOSTICS)
                        .map(each -> new Diagnostic(each.severity(), Messages.clip(each.message(), MAX_TEXT)))
                        .toList(),
                Math.max(0, diagnostics.size() - MAX_DIAGNOSTICS),
                verdict.filter(found -> status.phase() == JobStatus.Phase.SUCCEEDED)
                        .map(ClusterView.Verdict::statistics)
                        .orElse(null));
    }

    /** Ends an attempt that was still running when its job ended or was started again. */
    private static TimelinePage.Span cutOff(
            TimelinePage.Span span, Map.@Nullable Entry<Integer, Long> nextStart, JobStatus status) {
        long end = nextStart != null ? nextStart.getValue() : status.updatedMillis();
        return new TimelinePage.Span(
                span.label(),
                span.worker(),
                span.startMillis(),
                Math.max(end, span.startMillis()),
                TimelinePage.Outcome.WITHDRAWN,
                span.hedge(),
                nextStart == null && status.hasEnded()
                        ? "the job ended first"
                        : "the job was interrupted, as by a change of leader");
    }
}
