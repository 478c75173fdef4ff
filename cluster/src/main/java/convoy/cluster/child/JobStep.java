package convoy.cluster.child;

import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.common.job.Progress;
import convoy.common.job.TaskQueue;
import convoy.common.store.BlobStore;

/** Links a job, has its partitions compiled, and reassembles them. Thread-safe and interruptible. */
@FunctionalInterface
public interface JobStep extends AutoCloseable {
    JobResult run(Job job, TaskQueue queue, BlobStore blobs, Progress progress) throws InterruptedException;

    @Override
    default void close() {}
}
