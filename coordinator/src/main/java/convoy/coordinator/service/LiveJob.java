package convoy.coordinator.service;

import convoy.common.cluster.message.JobRequest;
import convoy.common.cluster.message.JobStatus;
import convoy.common.cluster.message.Messages;
import convoy.common.job.Diagnostic;
import convoy.common.store.BlobRef;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job that has not ended, as the leader's thread sees it. While queued it holds none of its input. */
final class LiveJob {
    private static final int MAX_WARNINGS = 20;
    private static final int MAX_TEXT = 2000;

    final JobRequest.Submit request;

    /** Where its submission lies in the shard's log. */
    final long offset;

    int starts;

    /** Whether it has been started but has yet to ask for a task. */
    boolean linking;

    @Nullable
    RunningJob run;

    /** Of its latest start under this leader. */
    @Nullable
    Timeline timeline;

    private final int inheritedPages;

    private String step = "";
    private int done;
    private int total;
    private List<Diagnostic> warnings = List.of();

    LiveJob(JobRequest.Submit request, long offset, int starts, int inheritedPages) {
        this.inheritedPages = inheritedPages;
        this.request = request;
        this.offset = offset;
        this.starts = starts;
    }

    /** How many pages of its timeline any leader has written, or will at the next flush. */
    int pages() {
        return timeline == null ? inheritedPages : timeline.pages();
    }

    void progress(String step, int done, int total) {
        this.step = Messages.clip(step, MAX_TEXT);
        this.done = done;
        this.total = total;
    }

    void warn(List<Diagnostic> diagnostics) {
        warnings = Stream.concat(warnings.stream(), diagnostics.stream())
                .filter(diagnostic ->
                        !diagnostic.isError() && diagnostic.message().length() <= MAX_TEXT)
                .distinct()
                .limit(MAX_WARNINGS)
                .toList();
    }

    JobStatus status(JobStatus.Phase phase, String note, @Nullable BlobRef result) {
        boolean running = phase == JobStatus.Phase.RUNNING;
        return new JobStatus(
                request,
                phase,
                running ? step : "",
                running ? done : 0,
                running ? total : 0,
                Messages.clip(note, MAX_TEXT),
                starts,
                System.currentTimeMillis(),
                running ? warnings : List.of(),
                result);
    }
}
