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
import convoy.common.measure.DataFlow;
import convoy.common.profile.ExecutionProfile;
import convoy.common.store.BlobRef;
import convoy.common.store.BlobStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
        forEachTask(
                machine,
                (task, module, plugin) ->
                        Backend.generate(module, plugin, task.options(), task.codeModel(), unused -> {}, listener));
    }

    /** The data flow of the job, which has ended, with the counts of a profile. */
    public DataFlow survey(MachineFiles machine, ExecutionProfile profile) throws InterruptedException {
        return DataFlow.join(forEachTask(
                machine,
                (task, module, plugin) -> Backend.survey(module, plugin, task.options(), task.codeModel(), profile)));
    }

    @FunctionalInterface
    private interface Work<T> {
        T on(Task.Compile task, LlvmModule optimized, Plugin plugin);
    }

    private <T> List<T> forEachTask(MachineFiles machine, Work<T> work) throws InterruptedException {
        Plugin plugin = Threads.onDeepStack("plugin", () -> Plugin.build(machine.machine(), machine.operations()));
        List<T> results = new ArrayList<>();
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
                Threads.onDeepStack("replay", () -> attempt(work, task, bitcode, plugin))
                        .ifPresent(results::add);
            }
        }
        return results;
    }

    /** Empty if the task does not compile. The job has then said why, or did not need it. */
    private static <T> Optional<T> attempt(Work<T> work, Task.Compile task, byte[] bitcode, Plugin plugin) {
        try (LlvmModule module = LlvmModule.parse(task.label(), bitcode)) {
            return Optional.of(work.on(task, module, plugin));
        } catch (ConvoyException e) {
            return Optional.empty();
        }
    }
}
