package convoy.coordinator;

import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.common.job.Progress;
import convoy.common.job.TaskQueue;
import convoy.common.store.BlobStore;
import java.util.List;

/** Takes a job from bitcode to a program. Thread-safe. */
public final class Coordinator {
    /** Blocks until the job ends. Bad input gives a result with errors. */
    public JobResult run(Job job, TaskQueue queue, BlobStore blobs, Progress progress) throws InterruptedException {
        return JobResult.failure(List.of(Diagnostic.error("linking is not implemented yet")));
    }
}
