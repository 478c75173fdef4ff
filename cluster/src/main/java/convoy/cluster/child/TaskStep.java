package convoy.cluster.child;

import convoy.common.job.Task;
import convoy.common.job.TaskResult;
import convoy.common.store.BlobStore;
import java.util.function.Consumer;

/** Compiles one partition. Thread-safe. Bad input gives a result with errors; an exception counts as a crash. */
@FunctionalInterface
public interface TaskStep extends AutoCloseable {
    TaskResult run(Task task, BlobStore blobs) throws InterruptedException;

    /** Runs a task that has crashed before, and tells where it has got to, in words such as "in function f". */
    default TaskResult runWatched(Task task, BlobStore blobs, Consumer<String> place) throws InterruptedException {
        return run(task, blobs);
    }

    @Override
    default void close() {}
}
