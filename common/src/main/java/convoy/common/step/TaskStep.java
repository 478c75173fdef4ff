package convoy.common.step;

import convoy.common.job.Task;
import convoy.common.job.TaskResult;
import convoy.common.store.BlobStore;

/** Compiles one partition. Thread-safe. Bad input gives a result with errors; an exception counts as a crash. */
@FunctionalInterface
public interface TaskStep extends AutoCloseable {
    TaskResult run(Task task, BlobStore blobs) throws InterruptedException;

    @Override
    default void close() {}
}
