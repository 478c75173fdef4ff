package convoy.worker;

import convoy.common.job.Diagnostic;
import convoy.common.job.Task;
import convoy.common.job.TaskResult;
import convoy.common.store.BlobStore;
import convoy.common.store.Cache;
import java.util.List;

/** Compiles partitions. Thread-safe. */
public final class Worker {
    public Worker(Cache cache) {}

    /** Bad input gives a result with errors. Any thread may call: the work runs on one with a deep stack. */
    public TaskResult run(Task task, BlobStore blobs) {
        return new TaskResult(
                task.key(), null, List.of(Diagnostic.error("the backend is not connected yet")), false, 0);
    }
}
