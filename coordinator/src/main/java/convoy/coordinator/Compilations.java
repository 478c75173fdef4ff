package convoy.coordinator;

import convoy.common.ContentKey;
import convoy.common.ConvoyException;
import convoy.common.Threads;
import convoy.common.job.CodeModel;
import convoy.common.job.CodeOptions;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.JobCodec;
import convoy.common.job.JobResult;
import convoy.common.job.PackedObject;
import convoy.common.job.Progress;
import convoy.common.job.Task;
import convoy.common.job.TaskQueue;
import convoy.common.job.TaskResult;
import convoy.common.measure.Outcome;
import convoy.common.profile.ExecutionProfile;
import convoy.common.program.ObjectFile;
import convoy.common.store.BlobRef;
import convoy.common.store.BlobStore;
import convoy.coordinator.partition.Helpers;
import convoy.coordinator.partition.Partition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The tasks of one job: which are out, and what came back. Closing withdraws those that nobody waited for. */
final class Compilations implements AutoCloseable {
    private static final int MAX_LOST_OBJECTS = 3;

    private final Job job;
    private final TaskQueue queue;
    private final BlobStore blobs;
    private final Progress progress;
    private final BlobRef machine;
    private final ContentKey machineKey;
    private final List<Future<TaskResult>> results = new ArrayList<>();
    private final List<Partition> saved = new ArrayList<>();
    private final AtomicInteger submitted = new AtomicInteger();
    private final AtomicInteger finished = new AtomicInteger();
    private final CriticalPath path;
    private double cpuSeconds;

    Compilations(Job job, TaskQueue queue, BlobStore blobs, Progress progress, Helpers helpers) {
        // More workers do not speed up the cutting, so what the helpers do counts as the job's own thread's.
        this.path = new CriticalPath(() -> Threads.cpuSeconds() + helpers.cpuSeconds());
        this.job = job;
        this.queue = queue;
        this.blobs = blobs;
        this.progress = progress;
        this.machineKey = job.machine().key();
        this.machine = blobs.put(JobCodec.encode(job.machine()));
    }

    Unit start(String label, byte[] bitcode, CodeOptions options, CodeModel codeModel) {
        return new Unit(Task.Compile.of(label, blobs.put(bitcode), machine, machineKey, options, codeModel));
    }

    Unit start(Partition partition, CodeModel codeModel) {
        if (job.linkOptions().saveTemporaries()) {
            saved.add(partition);
        }
        return start(partition.label(), partition.bitcode(), forPart(job.codeOptions(), partition.names()), codeModel);
    }

    /** Options for some of the job's functions: for training if the job is, or with their part of its profile. */
    CodeOptions forPart(CodeOptions options, Set<String> names) {
        if (job.codeOptions().training()) {
            return options.forTraining();
        }
        ExecutionProfile whole = job.codeOptions().profile();
        ExecutionProfile part = whole == null ? null : whole.about(names);
        return options.withProfile(part == null || part.functions().isEmpty() ? null : part);
    }

    /** Has the workers return the optimized IR of each partition so far, if the job asked for that. */
    List<JobResult.PartitionIr> temporaries() throws InterruptedException {
        CodeOptions options =
                job.codeOptions().with(CodeOptions.Product.OPTIMIZED_BITCODE).withProfile(null);
        List<Unit> optimized = saved.stream()
                .map(partition -> start(partition.label(), partition.bitcode(), options, CodeModel.NONE))
                .toList();
        List<JobResult.PartitionIr> files = new ArrayList<>();
        for (int i = 0; i < saved.size(); i++) {
            files.add(new JobResult.PartitionIr(
                    saved.get(i).bitcode(), optimized.get(i).awaitBytes().orElse(null)));
        }
        return files;
    }

    /** Has a worker run the program, if the job asked for that. Empty if the worker would not or could not. */
    Optional<Outcome> simulate(byte[] tpef) throws InterruptedException {
        if (job.maxCycles() <= 0) {
            return Optional.empty();
        }
        Task task = Task.Simulate.of(
                blobs.put(tpef),
                machine,
                machineKey,
                job.maxCycles(),
                job.linkOptions().measure(),
                job.input() == null ? null : blobs.put(JobCodec.encode(job.input())));
        return new Submitted(task).awaitBytes().map(bytes -> JobCodec.decode(bytes, Outcome.class));
    }

    /** What the workers spent on the results that were waited for. */
    double cpuSeconds() {
        return cpuSeconds;
    }

    /** The seconds that the job would have taken so far with unlimited workers, or 0 if it did not ask. */
    double criticalPath() {
        return job.linkOptions().criticalPath() ? path.now() : 0;
    }

    private Future<TaskResult> submit(Task task) {
        progress.report("compile", finished.get(), submitted.incrementAndGet());
        CompletableFuture<TaskResult> result = queue.submit(task);
        var unused = result.thenRun(() -> progress.report("compile", finished.incrementAndGet(), submitted.get()));
        results.add(result);
        return result;
    }

    @Override
    public void close() {
        results.forEach(result -> result.cancel(false));
    }

    /** One partition or library member. */
    final class Unit {
        private Task.Compile task;
        private Submitted latest;
        private @Nullable ObjectFile object;
        private boolean cachedBefore = true;

        private Unit(Task.Compile task) {
            this.task = task;
            this.latest = new Submitted(task);
        }

        CodeModel codeModel() {
            return task.codeModel();
        }

        void recompile(CodeModel codeModel) {
            task = Task.Compile.of(task.label(), task.bitcode(), machine, machineKey, task.options(), codeModel);
            cachedBefore = cached();
            object = null;
            latest = new Submitted(task);
        }

        /** Waits for the object. Without one, the diagnostics say why. */
        Optional<ObjectFile> await() throws InterruptedException {
            if (object == null) {
                object = awaitBytes().map(PackedObject::decode).orElse(null);
            }
            return Optional.ofNullable(object);
        }

        Optional<byte[]> awaitBytes() throws InterruptedException {
            return latest.awaitBytes();
        }

        List<Diagnostic> diagnostics() {
            return latest.diagnostics;
        }

        /** Whether no worker had to compile it. */
        boolean cached() {
            return cachedBefore && latest.cached;
        }
    }

    /** A task of either kind that is out. It goes out again if the store loses its result. */
    private final class Submitted {
        private final Task task;
        private final double submittedAt = path.now();
        private Future<TaskResult> pending;
        private byte @Nullable [] content;
        private List<Diagnostic> diagnostics = List.of();
        private boolean cached = true;

        Submitted(Task task) {
            this.task = task;
            this.pending = submit(task);
        }

        Optional<byte[]> awaitBytes() throws InterruptedException {
            for (int lost = 0; content == null; lost++) {
                TaskResult result = Threads.await(pending);
                diagnostics = result.diagnostics();
                cached &= result.cached();
                cpuSeconds += result.cpuSeconds();
                path.waitFor(submittedAt, result.cpuSeconds());
                if (result.object() == null) {
                    return Optional.empty();
                }
                Optional<byte[]> bytes = blobs.get(result.object());
                if (bytes.isPresent()) {
                    content = bytes.get();
                } else if (lost < MAX_LOST_OBJECTS) {
                    pending = submit(task);
                } else {
                    throw new ConvoyException("the object of " + task.label() + " keeps getting lost from the store");
                }
            }
            return Optional.of(content);
        }
    }
}
