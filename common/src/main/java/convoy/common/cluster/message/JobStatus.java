package convoy.common.cluster.message;

import convoy.common.job.Diagnostic;
import convoy.common.store.BlobRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a job stands.
 *
 * @param step what a running job is doing; {@code done} of {@code total} parts of it are finished
 * @param note why the job waits, or the first error of one that failed; otherwise empty
 * @param starts how often a leader has begun the job
 * @param warnings the first diagnostics, other than errors, that its partitions have given so far
 * @param result an encoded {@code JobResult}, once the job has run to an end
 */
public record JobStatus(
        JobRequest.Submit request,
        Phase phase,
        String step,
        int done,
        int total,
        String note,
        int starts,
        long updatedMillis,
        List<Diagnostic> warnings,
        @Nullable BlobRef result) {

    public enum Phase {
        QUEUED,
        RUNNING,
        SUCCEEDED,
        FAILED,
        CANCELLED
    }

    public static JobStatus queued(JobRequest.Submit request, String note) {
        return new JobStatus(request, Phase.QUEUED, "", 0, 0, note, 0, request.submittedMillis(), List.of(), null);
    }

    public JobId id() {
        return request.id();
    }

    public boolean hasEnded() {
        return phase != Phase.QUEUED && phase != Phase.RUNNING;
    }
}
