package convoy.common.step;

import convoy.common.codec.Codec;
import convoy.common.job.Progress;
import convoy.common.job.Task;
import convoy.common.job.TaskQueue;
import convoy.common.job.TaskResult;
import convoy.common.store.BlobStore;
import convoy.common.store.Cache;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;

/** Runs each task in a warm child that has no other, so a crash costs one attempt and blames the right task. */
public final class IsolatedTaskStep implements TaskStep {
    private final ChildCommand command;
    private final Cache cache;
    private final Deque<ChildProcess> idle = new ConcurrentLinkedDeque<>();

    /** Starts one child at once, and more when tasks overlap. */
    public IsolatedTaskStep(ChildCommand command, Cache cache) {
        this.command = command;
        this.cache = cache;
        idle.add(new ChildProcess(command));
    }

    /** Interrupting the caller kills the child, which stops even native code. */
    @Override
    public TaskResult run(Task task, BlobStore blobs) throws InterruptedException {
        ChildProcess child = borrow();
        TaskQueue none = nested -> CompletableFuture.failedFuture(new IllegalStateException("a task has no queue"));
        try {
            byte[] result = child.call(() -> Codec.encode(task), new Hosting(blobs, none, Progress.NONE, cache));
            idle.addFirst(child);
            return Codec.decode(result, TaskResult.class);
        } catch (InterruptedException | RuntimeException e) {
            child.close();
            throw e;
        }
    }

    private ChildProcess borrow() {
        ChildProcess child = idle.pollFirst();
        while (child != null && !child.isAlive()) {
            child = idle.pollFirst();
        }
        return child != null ? child : new ChildProcess(command);
    }

    @Override
    public void close() {
        idle.forEach(ChildProcess::close);
    }
}
