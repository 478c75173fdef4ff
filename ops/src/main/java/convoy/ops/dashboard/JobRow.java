package convoy.ops.dashboard;

import convoy.common.cluster.message.JobRequest;
import convoy.common.cluster.message.JobStatus;
import convoy.common.cluster.message.Messages;

/** A job as the page lists it. Times are in milliseconds. */
record JobRow(
        String id,
        JobState state,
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
                job.state(),
                request.name(),
                request.submitter(),
                request.priority(),
                status.step(),
                status.done(),
                status.total(),
                Messages.clip(note(job), 200),
                request.submittedMillis(),
                status.updatedMillis(),
                job.tally());
    }

    private static String note(KnownJob job) {
        if (!job.status().note().isEmpty() || job.state() != JobState.WAITING) {
            return job.status().note();
        }
        return job.isQueued() ? "other jobs come first" : "no worker has taken its tasks yet";
    }
}
