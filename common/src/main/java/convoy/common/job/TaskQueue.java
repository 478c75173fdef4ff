package convoy.common.job;

import java.util.concurrent.CompletableFuture;

/** Carries tasks to workers, in this process or across a cluster. */
@FunctionalInterface
public interface TaskQueue {
    /** The future always completes: retries are the queue's business. Cancelling it withdraws the task. */
    CompletableFuture<TaskResult> submit(Task task);
}
