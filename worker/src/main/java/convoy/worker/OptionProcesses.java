package convoy.worker;

import convoy.cluster.child.Child;
import convoy.cluster.child.ChildCommand;
import convoy.cluster.child.IsolatedTaskStep;
import convoy.cluster.child.TaskStep;
import convoy.common.job.CodeOptions;
import convoy.common.job.Task;
import convoy.common.job.TaskResult;
import convoy.common.job.Trust;
import convoy.common.store.BlobStore;
import convoy.common.store.Cache;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Runs the tasks that need options of LLVM's. Those hold for a whole process and cannot be taken back, so such a task
 * goes to a child that has just its options. There are never more children than there were tasks at once.
 */
final class OptionProcesses implements AutoCloseable {
    private final Cache cache;
    private final Trust trust;
    private final Deque<Idle> idle = new ArrayDeque<>();

    private record Idle(List<String> options, TaskStep child) {}

    OptionProcesses(Cache cache, Trust trust) {
        this.cache = cache;
        this.trust = trust;
    }

    /** The user's own options come last, and so win. */
    static List<String> neededFor(CodeOptions options, boolean nativeTarget) {
        List<String> needed = new ArrayList<>();
        if (!options.runs(CodeOptions.Step.LOAD_PRE)) {
            needed.add("-enable-load-pre=false");
        }
        // The TTA backend never vectorizes, and does its own unrolling.
        if (nativeTarget && !options.runs(CodeOptions.Step.VECTORIZATION)) {
            needed.addAll(List.of("-vectorize-loops=false", "-vectorize-slp=false"));
        }
        if (nativeTarget && options.unrollThreshold() > 0) {
            needed.add("-unroll-threshold=" + options.unrollThreshold());
        }
        needed.addAll(options.llvmOptions());
        return needed;
    }

    TaskResult run(Task task, BlobStore blobs, List<String> options) throws InterruptedException {
        TaskStep child = borrow(options);
        TaskResult result = child.run(task, blobs);
        synchronized (idle) {
            idle.addFirst(new Idle(options, child));
        }
        return result;
    }

    private TaskStep borrow(List<String> options) {
        synchronized (idle) {
            for (Idle each : idle) {
                if (each.options().equals(options)) {
                    idle.remove(each);
                    return each.child();
                }
            }
            if (!idle.isEmpty()) {
                idle.removeLast().child().close();
            }
        }
        int heapMiB = (int) (Runtime.getRuntime().maxMemory() >> 20);
        return new IsolatedTaskStep(new ChildCommand(OptionProcesses.class, heapMiB, List.of(trust.name())), cache);
    }

    @Override
    public void close() {
        synchronized (idle) {
            idle.forEach(each -> each.child().close());
            idle.clear();
        }
    }

    /** The child, which takes the options of its first task. */
    public static void main(String[] arguments) {
        Child.serveTasks(cache -> new Worker(cache, Trust.valueOf(arguments[0]), true)::run);
    }
}
