package convoy.worker;

import convoy.common.job.Task;
import convoy.common.job.TaskQueue;
import convoy.common.job.TaskResult;
import convoy.common.store.BlobStore;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Runs tasks on threads of this process. */
public record LocalQueue(Worker worker, BlobStore blobs, Executor threads) implements TaskQueue {
    @Override
    public CompletableFuture<TaskResult> submit(Task task) {
        // A task whose future was cancelled while it waited is skipped.
        return CompletableFuture.supplyAsync(() -> worker.run(task, blobs), threads);
    }
}
