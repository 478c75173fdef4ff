package convoy.ops.compile;

import convoy.common.BuildId;
import convoy.common.ConvoyException;
import convoy.common.Threads;
import convoy.common.frontend.Abi;
import convoy.common.frontend.Platform;
import convoy.common.host.Host;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.JobCodec;
import convoy.common.job.JobResult;
import convoy.common.job.MachineFiles;
import convoy.common.job.NativeTarget;
import convoy.common.job.OptimizationLevel;
import convoy.common.job.Progress;
import convoy.common.job.Trust;
import convoy.common.llvm.LlvmTools;
import convoy.common.measure.DataFlow;
import convoy.common.operation.OperationSet;
import convoy.common.profile.ExecutionProfile;
import convoy.common.store.BlobStore;
import convoy.common.store.Cache;
import convoy.common.store.DiskCache;
import convoy.common.store.MemoryBlobStore;
import convoy.coordinator.Coordinator;
import convoy.coordinator.library.RuntimeLibrary;
import convoy.worker.LocalQueue;
import convoy.worker.PassReplay;
import convoy.worker.Worker;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Compiles programs in this process. Thread-safe; jobs share its threads, its cache and its backend plugins. */
public final class Compiler implements AutoCloseable {
    private final HeaderDirectories headers;
    private final Cache cache;
    private final ExecutorService threads;
    private final ExecutorService background = Threads.pool("start-up", 2);
    private @Nullable Worker worker;

    public Compiler(Path cacheDirectory, int threadCount) {
        this.headers = new HeaderDirectories(cacheDirectory);
        this.cache = new DiskCache(cacheDirectory);
        this.threads = Threads.pool("compiler", threadCount);
        background.execute(LlvmTools::loadLibrary);
    }

    /** Made on first need, which the front end alone does not have. */
    private synchronized Worker worker() {
        if (worker == null) {
            worker = new Worker(cache, Trust.OWN_JOBS);
        }
        return worker;
    }

    /** Loads what a whole build needs. A new process can run this beside its own start-up, and must let it finish. */
    public static void warmUp() {
        warmUpFrontEnd();
        var unused = OperationSet.BASE.all();
        Worker.warmUp();
        Threads.cpuSeconds();
    }

    /** The part of {@link #warmUp} that compiling to bitcode needs. */
    public static void warmUpFrontEnd() {
        JobCodec.encode(BuildId.current());
        LlvmTools.path("clang");
        LlvmTools.loadLibrary();
    }

    /** Takes sources to a program. Bad input gives a result with errors. */
    public JobResult compile(Request request) throws InterruptedException {
        return compile(request, 0);
    }

    private JobResult compile(Request request, long trainingCycles) throws InterruptedException {
        List<Diagnostic> diagnostics = new ArrayList<>();
        Job job;
        try {
            job = prepare(request, diagnostics::add, Progress.NONE);
            if (trainingCycles > 0) {
                job = Training.train(
                        job, training -> run(training, Progress.NONE), trainingCycles, Host.empty(), diagnostics::add);
            }
        } catch (ConvoyException e) {
            diagnostics.add(Diagnostic.of("", e));
            return JobResult.failure(diagnostics);
        }
        JobResult result = run(job, Progress.NONE);
        diagnostics.addAll(result.diagnostics());
        return result.withDiagnostics(diagnostics);
    }

    /** As {@code cc --pgo}: compiles, simulates for at most so many cycles, and compiles again for that run's profile. */
    public JobResult compileTrained(Request request, long maxCycles) throws InterruptedException {
        return compile(request, maxCycles);
    }

    /** Checks the machine and runs the front end. Reports warnings, and throws errors. */
    public Job prepare(Request request, Consumer<Diagnostic> warnings, Progress progress) throws InterruptedException {
        MachineFiles machine = request.machine();
        OptionCheck.llvmOptions(request.codeOptions().llvmOptions());
        NativeTarget target = machine.nativeTarget();
        if (target != null) {
            List<Job.Module> modules =
                    frontEnd(target, request.codeOptions().level()).read(request.sourcesForClang(), warnings, progress);
            return new Job(modules, machine, request.linkOptions(), request.codeOptions());
        }
        Abi abi = Abi.of(machine.machine(), request.linkOptions().wideTypes());
        Future<?> check = background.submit(() -> {
            worker().prepare(machine);
            return null;
        });
        var unused = background.submit(() -> RuntimeLibrary.of(abi));
        List<Diagnostic> found = new ArrayList<>();
        try {
            FrontEnd frontEnd =
                    frontEnd(abi, machine.operations(), request.codeOptions().level());
            List<Job.Module> modules = frontEnd.read(request.sourcesForClang(), found::add, progress);
            return new Job(modules, machine, request.linkOptions(), request.codeOptions());
        } finally {
            // The two run side by side, but a faulty machine is reported first and alone.
            Threads.await(check);
            found.forEach(warnings);
        }
    }

    public FrontEnd frontEnd(Abi abi, OperationSet operations, OptimizationLevel level) {
        return frontEnd(new Platform.Tta(abi, headers.with(operations)), level);
    }

    public FrontEnd frontEnd(NativeTarget target, OptimizationLevel level) throws InterruptedException {
        OptionCheck.target(target);
        return frontEnd(new Platform.Native(target), level);
    }

    private FrontEnd frontEnd(Platform platform, OptimizationLevel level) {
        return new FrontEnd(new SourceCompiler(platform, level, cache), cache, threads);
    }

    /** Starts a link that is put together step by step. */
    public LinkSession link(MachineFiles machine) {
        return new LinkSession(this, machine);
    }

    /** The job's inputs as one module of bitcode, without the C library. Reports warnings, and throws errors. */
    public byte[] merge(Job job, Stage stage, Consumer<Diagnostic> warnings) throws InterruptedException {
        return MergedModule.of(job, stage, worker(), warnings);
    }

    Job.Module vet(String name, byte[] bitcodeOrText) throws InterruptedException {
        return new Job.Module(name, Vetting.vet(name, bitcodeOrText, cache));
    }

    public JobResult run(Job job, Progress progress) throws InterruptedException {
        BlobStore blobs = new MemoryBlobStore();
        return new Coordinator(Trust.OWN_JOBS, threads)
                .run(job, new LocalQueue(worker(), blobs, threads), blobs, progress);
    }

    /** Runs a job for a TTA, and writes each function after each pass into a directory, also if the job fails. */
    public JobResult runAndDump(Job job, Progress progress, Path directory) throws InterruptedException {
        Dump dump = new Dump(directory);
        BlobStore blobs = new MemoryBlobStore();
        PassReplay queue = new PassReplay(new LocalQueue(worker(), blobs, threads), blobs);
        JobResult result = new Coordinator(Trust.OWN_JOBS, threads).run(job, queue, blobs, progress);
        queue.replay(job.machine(), dump);
        dump.finish();
        return result;
    }

    /** The data flow of a job for a TTA, with the counts of a profile. */
    public DataFlow survey(Job job, ExecutionProfile profile) throws InterruptedException {
        BlobStore blobs = new MemoryBlobStore();
        PassReplay queue = new PassReplay(new LocalQueue(worker(), blobs, threads), blobs);
        new Coordinator(Trust.OWN_JOBS, threads)
                .run(job, queue, blobs, Progress.NONE)
                .orThrow();
        return queue.survey(job.machine(), profile);
    }

    @Override
    public void close() {
        Threads.stop(threads);
        Threads.stop(background);
        synchronized (this) {
            if (worker != null) {
                worker.stopChildren();
            }
        }
        headers.close();
    }
}
