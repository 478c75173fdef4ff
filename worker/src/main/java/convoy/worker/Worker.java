package convoy.worker;

import com.github.benmanes.caffeine.cache.Caffeine;
import convoy.common.ContentKey;
import convoy.common.CrashTrail;
import convoy.common.Threads;
import convoy.common.host.ProgramInput;
import convoy.common.job.Diagnostic;
import convoy.common.job.JobCodec;
import convoy.common.job.LlvmOptions;
import convoy.common.job.MachineFiles;
import convoy.common.job.NativeTarget;
import convoy.common.job.StepOutput;
import convoy.common.job.Task;
import convoy.common.job.TaskResult;
import convoy.common.job.Trust;
import convoy.common.llvm.ProcessOptions;
import convoy.common.measure.Simulation;
import convoy.common.store.BlobRef;
import convoy.common.store.BlobStore;
import convoy.common.store.Cache;
import java.util.List;
import java.util.Map;

/** Compiles partitions and simulates programs. Thread-safe. */
public final class Worker {
    private static final int MAX_MACHINES = 32;

    private final Cache cache;
    private final Trust trust;
    private final boolean ownsProcess;
    private final Plugins plugins;
    private final OptionProcesses children;

    /** By the hash of the machine's blob, which spares a task from fetching and reading it. */
    private final Map<ContentKey, Generator> generators = Caffeine.newBuilder()
            .maximumSize(MAX_MACHINES)
            .executor(Runnable::run)
            .<ContentKey, Generator>build()
            .asMap();

    public Worker(Cache cache) {
        this(cache, Trust.ANY_JOB);
    }

    public Worker(Cache cache, Trust trust) {
        // A process that leaves a trail was started for one task, and must run that itself.
        this(cache, trust, CrashTrail.IS_ON);
    }

    /** Only a worker that has the process to itself may set LLVM's options. */
    Worker(Cache cache, Trust trust, boolean ownsProcess) {
        this.cache = cache;
        this.trust = trust;
        this.ownsProcess = ownsProcess;
        this.plugins = new Plugins(cache);
        this.children = new OptionProcesses(cache, trust);
    }

    /** Loads Caffeine's hundred classes, for a new process that has a thread to spare while it starts. */
    public static void warmUp() {
        var unused = Caffeine.newBuilder().maximumSize(MAX_MACHINES).build();
    }

    /** Gets ready to compile for a machine. Throws, listing the reasons, if that is impossible. */
    public void prepare(MachineFiles machine) throws InterruptedException {
        Threads.onDeepStack("plugin", () -> generator(machine));
    }

    /** Bad input gives a result with errors. Any thread may call: the work runs on one with a deep stack. */
    public TaskResult run(Task task, BlobStore blobs) {
        try {
            return Threads.onDeepStack("worker", () -> runHere(task, blobs));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return new TaskResult(
                    task.key(), null, List.of(Diagnostic.error(task.label() + ": interrupted")), false, 0);
        }
    }

    /** Ends the processes that tasks with LLVM's options ran in. Otherwise they end with this one. */
    public void stopChildren() {
        children.close();
    }

    private TaskResult runHere(Task task, BlobStore blobs) throws InterruptedException {
        double start = Threads.cpuSeconds();
        StepOutput hit = StepOutput.find(cache, task.key()).orElse(null);
        if (hit != null) {
            return new TaskResult(
                    task.key(), blobs.put(hit.content()), hit.diagnostics(), true, Threads.cpuSeconds() - start);
        }
        return task instanceof Task.Simulate simulation
                ? simulate(simulation, blobs, start)
                : compile((Task.Compile) task, blobs, start);
    }

    private TaskResult compile(Task.Compile task, BlobStore blobs, double start) throws InterruptedException {
        Generator generator;
        List<String> llvmOptions;
        try {
            LlvmOptions.check(task.options().llvmOptions());
            generator = generators.computeIfAbsent(
                    task.machine().hash(),
                    unused -> generator(JobCodec.decode(fetch(blobs, task.machine()), MachineFiles.class)));
            llvmOptions = OptionProcesses.neededFor(task.options(), generator instanceof NativeGenerator);
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            return failureOrRethrow(task, e, start);
        }
        if (ownsProcess) {
            ProcessOptions.apply(llvmOptions);
        } else if (!llvmOptions.isEmpty()) {
            return children.run(task, blobs, llvmOptions);
        }
        return generate(task, generator, blobs, start);
    }

    private TaskResult generate(Task.Compile task, Generator generator, BlobStore blobs, double start) {
        Generator.Outcome outcome;
        try {
            outcome = generator.run(task, fetch(blobs, task.bitcode()));
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            return failureOrRethrow(task, e, start);
        }
        StepOutput output = outcome.output();
        if (output.diagnostics().stream().anyMatch(Diagnostic::isError)) {
            return failure(task, output.diagnostics(), start);
        }
        if (outcome.repeatable()) {
            output.store(cache, task.key());
        }
        BlobRef stored = blobs.put(output.content());
        return new TaskResult(
                task.key(),
                stored,
                output.diagnostics(),
                false,
                Threads.cpuSeconds() - start + outcome.otherCpuSeconds());
    }

    /** A program that wants a file that the job lacks, or whose run depends on this host in another way, is left to the client. */
    private static TaskResult simulate(Task.Simulate task, BlobStore blobs, double start) {
        byte[] outcome;
        try {
            MachineFiles files = JobCodec.decode(fetch(blobs, task.machine()), MachineFiles.class);
            Simulation simulation = new Simulation(files.machine(), files.operations(), fetch(blobs, task.tpef()));
            if (!simulation.isRepeatable()) {
                return failure(task, List.of(), start);
            }
            BlobRef packed = task.programInput();
            ProgramInput input =
                    packed == null ? ProgramInput.NONE : JobCodec.decode(fetch(blobs, packed), ProgramInput.class);
            outcome = JobCodec.encode(simulation.run(task.maxCycles(), task.measure(), input, input.originals()));
        } catch (ProgramInput.Incomplete e) {
            return failure(task, List.of(), start);
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            return failureOrRethrow(task, e, start);
        }
        return new TaskResult(task.key(), blobs.put(outcome), List.of(), false, Threads.cpuSeconds() - start);
    }

    private static TaskResult failureOrRethrow(Task task, Throwable thrown, double start) {
        if (thrown instanceof StoreFault fault) {
            throw fault.cause;
        }
        return failure(task, List.of(Diagnostic.of(task.label(), thrown)), start);
    }

    private static TaskResult failure(Task task, List<Diagnostic> diagnostics, double start) {
        return new TaskResult(task.key(), null, diagnostics, false, Threads.cpuSeconds() - start);
    }

    private Generator generator(MachineFiles machine) {
        NativeTarget target = machine.nativeTarget();
        return target == null ? new TtaGenerator(plugins.get(machine), cache) : new NativeGenerator(target, trust);
    }

    private static byte[] fetch(BlobStore blobs, BlobRef reference) {
        try {
            return blobs.get(reference)
                    .orElseThrow(() -> new IllegalStateException("the store has lost the input " + reference.hash()));
        } catch (RuntimeException e) {
            throw new StoreFault(e);
        }
    }

    /** A fault of the store is not the task's: it is thrown, so that the queue can try again. */
    private static final class StoreFault extends RuntimeException {
        private static final long serialVersionUID = 1;

        final RuntimeException cause;

        StoreFault(RuntimeException cause) {
            this.cause = cause;
        }
    }
}
