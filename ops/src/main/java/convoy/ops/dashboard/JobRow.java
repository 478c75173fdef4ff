package convoy.ops.dashboard;

import convoy.common.cluster.message.JobRequest;
import convoy.common.cluster.message.JobStatus;
import convoy.common.cluster.message.Messages;

/** A job as the page lists it. Times are in milliseconds. */
record JobRow(
        String id,
        JobStatus.Phase state,
        String name,
        String submitter,
        int priority,
        String step,
        int done,
        int total,
        String note,
        long submitted,
        long updated,
        Tally tally) {
    static JobRow of(KnownJob job) {
        JobStatus status = job.status();
        JobRequest.Submit request = status.request();
        return new JobRow(
                status.id().toString(),
                status.phase(),
                request.name(),
                request.submitter(),
                request.priority(),
                status.step(),
                status.done(),
                status.total(),
                Messages.clip(status.note(), 200),
                request.submittedMillis(),
                status.updatedMillis(),
                job.tally());
    }
}
