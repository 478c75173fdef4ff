package convoy.cluster.child;

import convoy.common.CrashTrail;
import convoy.common.job.Diagnostic;
import convoy.common.job.JobCodec;
import convoy.common.job.Progress;
import convoy.common.job.Task;
import convoy.common.job.TaskQueue;
import convoy.common.job.TaskResult;
import convoy.common.store.BlobStore;
import convoy.common.store.Cache;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;

/** Runs each task in a warm child that has no other, so a crash costs one attempt and blames the right task. */
public final class IsolatedTaskStep implements TaskStep {
    /**
     * Java's optimizing compiler takes 40 s of a core to make a child a sixth faster. So children do without it, until
     * one has worked for as long as that takes to pay.
     */
    private static final Duration PROMOTION = Duration.ofMinutes(5);

    /** After a fatal error of LLVM's, a child lives on but can never free that task's memory. */
    private static final int MAX_FAILURES = 16;

    private record Slot(ChildProcess child, boolean promoted, Duration worked, int failures) {}

    private final ChildCommand command;
    private final Cache cache;
    private final Deque<Slot> idle = new ConcurrentLinkedDeque<>();

    /** Starts one child at once, and more when tasks overlap. */
    public IsolatedTaskStep(ChildCommand command, Cache cache) {
        this.command = command;
        this.cache = cache;
        idle.add(start(false));
    }

    /** Interrupting the caller kills the child, which stops even native code. */
    @Override
    public TaskResult run(Task task, BlobStore blobs) throws InterruptedException {
        Slot slot = borrow();
        long began = System.nanoTime();
        try {
            TaskResult result = run(slot.child(), task, blobs);
            int failures = slot.failures() + (result.diagnostics().stream().anyMatch(Diagnostic::isError) ? 1 : 0);
            giveBack(new Slot(
                    slot.child(), slot.promoted(), slot.worked().plusNanos(System.nanoTime() - began), failures));
            return result;
        } catch (InterruptedException | RuntimeException e) {
            slot.child().close();
            throw e;
        }
    }

    @Override
    public TaskResult runWatched(Task task, BlobStore blobs, Consumer<String> place) throws InterruptedException {
        try (ChildProcess child = new ChildProcess(
                command, List.of(ChildCommand.QUICK_START, CrashTrail.OPTION), new TrailReader(place)::read)) {
            return run(child, task, blobs);
        }
    }

    private TaskResult run(ChildProcess child, Task task, BlobStore blobs) throws InterruptedException {
        TaskQueue none = nested -> CompletableFuture.failedFuture(new IllegalStateException("a task has no queue"));
        return JobCodec.decode(
                child.call(() -> JobCodec.encode(task), new Hosting(blobs, none, Progress.NONE, cache)),
                TaskResult.class);
    }

    private Slot borrow() {
        Slot slot = idle.pollFirst();
        while (slot != null && !slot.child().isAlive()) {
            slot = idle.pollFirst();
        }
        return slot != null ? slot : start(false);
    }

    private void giveBack(Slot slot) {
        boolean deserving = slot.promoted() || slot.worked().compareTo(PROMOTION) >= 0;
        if (deserving == slot.promoted() && slot.failures() < MAX_FAILURES) {
            idle.addFirst(slot);
        } else {
            slot.child().close();
            idle.addFirst(start(deserving));
        }
    }

    private Slot start(boolean promoted) {
        return new Slot(
                promoted ? new ChildProcess(command) : new ChildProcess(command, ChildCommand.QUICK_START),
                promoted,
                Duration.ZERO,
                0);
    }

    @Override
    public void close() {
        idle.forEach(slot -> slot.child().close());
    }
}
