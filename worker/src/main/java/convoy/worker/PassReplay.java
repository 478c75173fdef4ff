package convoy.worker;

import convoy.backend.Backend;
import convoy.backend.PassListener;
import convoy.backend.Plugin;
import convoy.common.ConvoyException;
import convoy.common.Threads;
import convoy.common.job.CodeOptions;
import convoy.common.job.MachineFiles;
import convoy.common.job.Task;
import convoy.common.job.TaskQueue;
import convoy.common.job.TaskResult;
import convoy.common.llvm.LlvmModule;
import convoy.common.store.BlobRef;
import convoy.common.store.BlobStore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Notes a job's tasks as they go to a queue, and afterwards takes each through the backend again for a listener. So the
 * listener hears of every function whatever the cache holds, in a fixed order, and cannot change the program.
 */
public final class PassReplay implements TaskQueue {
    private final TaskQueue queue;
    private final BlobStore blobs;
    private final List<Task.Compile> tasks = new ArrayList<>();

    public PassReplay(TaskQueue queue, BlobStore blobs) {
        this.queue = queue;
        this.blobs = blobs;
    }

    @Override
    public CompletableFuture<TaskResult> submit(Task task) {
        if (task instanceof Task.Compile compile && compile.options().product() == CodeOptions.Product.OBJECT) {
            // A partition whose addresses outgrew its code model is compiled again, and only the last one is used.
            tasks.removeIf(earlier -> earlier.bitcode().equals(compile.bitcode())
                    && earlier.label().equals(compile.label()));
            tasks.add(compile);
        }
        return queue.submit(task);
    }

    /** Call it once the job has ended. A task that failed is replayed as far as its fault. */
    public void replay(MachineFiles machine, PassListener listener) throws InterruptedException {
        Plugin plugin = Threads.onDeepStack("plugin", () -> Plugin.build(machine.machine(), machine.operations()));
        for (Task.Compile task : tasks) {
            // LLVM's part goes through the queue, since its options may need a process of their own.
            BlobRef optimized = Threads.await(queue.submit(Task.Compile.of(
                            task.label(),
                            task.bitcode(),
                            task.machine(),
                            machine.key(),
                            task.options().with(CodeOptions.Product.OPTIMIZED_BITCODE),
                            task.codeModel())))
                    .object();
            if (optimized != null) {
                byte[] bitcode = blobs.get(optimized).orElseThrow();
                Threads.onDeepStack("replay", () -> generate(task, bitcode, plugin, listener));
            }
        }
    }

    /** Returns whether the task compiles. If it does not, the job has said why, or did not need it. */
    private static boolean generate(Task.Compile task, byte[] bitcode, Plugin plugin, PassListener listener) {
        try (LlvmModule module = LlvmModule.parse(task.label(), bitcode)) {
            Backend.generate(module, plugin, task.options(), task.codeModel(), unused -> {}, listener);
            return true;
        } catch (ConvoyException e) {
            return false;
        }
    }
}
