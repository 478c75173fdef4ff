package convoy.coordinator;

import convoy.common.ContentKey;
import convoy.common.ConvoyException;
import convoy.common.Threads;
import convoy.common.codec.Codec;
import convoy.common.job.CodeOptions;
import convoy.common.job.Diagnostic;
import convoy.common.job.MachineFiles;
import convoy.common.job.PackedObject;
import convoy.common.job.Progress;
import convoy.common.job.SizeClass;
import convoy.common.job.Task;
import convoy.common.job.TaskQueue;
import convoy.common.job.TaskResult;
import convoy.common.program.ObjectFile;
import convoy.common.store.BlobRef;
import convoy.common.store.BlobStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The tasks of one job: which are out, and what came back. Closing withdraws those that nobody waited for. */
final class Compilations implements AutoCloseable {
    private static final int MAX_LOST_OBJECTS = 3;

    private final TaskQueue queue;
    private final BlobStore blobs;
    private final Progress progress;
    private final BlobRef machine;
    private final ContentKey machineKey;
    private final List<Unit> units = new ArrayList<>();
    private final AtomicInteger submitted = new AtomicInteger();
    private final AtomicInteger finished = new AtomicInteger();
    private double cpuSeconds;

    Compilations(MachineFiles machine, TaskQueue queue, BlobStore blobs, Progress progress) {
        this.queue = queue;
        this.blobs = blobs;
        this.progress = progress;
        this.machineKey = machine.key();
        this.machine = blobs.put(Codec.encode(machine));
    }

    Unit start(String label, byte[] bitcode, CodeOptions options, SizeClass sizeClass) {
        Unit unit = new Unit(Task.of(label, blobs.put(bitcode), machine, machineKey, options, sizeClass));
        units.add(unit);
        return unit;
    }

    /** What the workers spent on the results that were waited for. */
    double cpuSeconds() {
        return cpuSeconds;
    }

    private Future<TaskResult> submit(Task task) {
        progress.report("compile", finished.get(), submitted.incrementAndGet());
        CompletableFuture<TaskResult> result = queue.submit(task);
        var unused = result.thenRun(() -> progress.report("compile", finished.incrementAndGet(), submitted.get()));
        return result;
    }

    @Override
    public void close() {
        units.forEach(unit -> unit.pending.cancel(false));
    }

    /** One partition or library member. */
    final class Unit {
        private Task task;
        private Future<TaskResult> pending;
        private @Nullable ObjectFile object;
        private List<Diagnostic> diagnostics = List.of();
        private boolean cached = true;

        private Unit(Task task) {
            this.task = task;
            this.pending = submit(task);
        }

        SizeClass sizeClass() {
            return task.sizeClass();
        }

        void recompile(SizeClass sizeClass) {
            task = Task.of(task.label(), task.bitcode(), machine, machineKey, task.options(), sizeClass);
            object = null;
            pending = submit(task);
        }

        /** Waits for the object. Without one, the diagnostics say why. */
        Optional<ObjectFile> await() throws InterruptedException {
            for (int lost = 0; object == null; lost++) {
                TaskResult result = Threads.await(pending);
                diagnostics = result.diagnostics();
                cached &= result.cached();
                cpuSeconds += result.cpuSeconds();
                if (result.object() == null) {
                    return Optional.empty();
                }
                Optional<byte[]> bytes = blobs.get(result.object());
                if (bytes.isPresent()) {
                    object = PackedObject.decode(bytes.get());
                } else if (lost < MAX_LOST_OBJECTS) {
                    pending = submit(task);
                } else {
                    throw new ConvoyException("the object of " + task.label() + " keeps getting lost from the store");
                }
            }
            return Optional.of(object);
        }

        List<Diagnostic> diagnostics() {
            return diagnostics;
        }

        /** Whether no worker had to compile it. */
        boolean cached() {
            return cached;
        }
    }
}
