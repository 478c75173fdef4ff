package convoy.coordinator;

import convoy.common.Threads;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.common.job.LlvmOptions;
import convoy.common.job.NativeTarget;
import convoy.common.job.Progress;
import convoy.common.job.TaskQueue;
import convoy.common.job.Trust;
import convoy.common.store.BlobStore;
import convoy.coordinator.link.Admission;
import convoy.coordinator.partition.Helpers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;

/** Takes a job from bitcode to a program, or to native objects. Thread-safe. */
public final class Coordinator {
    private final Trust trust;
    private final Executor spareThreads;

    public Coordinator() {
        this(Trust.ANY_JOB);
    }

    public Coordinator(Trust trust) {
        this(trust, Helpers.NONE);
    }

    /** The spare threads, from {@link Threads#pool}, share in cutting a program whenever they are idle. */
    public Coordinator(Trust trust, Executor spareThreads) {
        this.trust = trust;
        this.spareThreads = spareThreads;
    }

    /** Blocks until the job ends. Bad input gives a result with errors. */
    public JobResult run(Job job, TaskQueue queue, BlobStore blobs, Progress progress) throws InterruptedException {
        return Threads.onDeepStack("coordinator", () -> {
            try (Compilations compilations = new Compilations(job, queue, blobs, progress)) {
                return compile(job, compilations, progress).withTemporaries(compilations.temporaries());
            } catch (RuntimeException e) {
                return JobResult.failure(List.of(Diagnostic.of("the linker", e)));
            }
        });
    }

    private JobResult compile(Job job, Compilations compilations, Progress progress) throws InterruptedException {
        List<Diagnostic> diagnostics = new ArrayList<>();
        Helpers helpers = new Helpers(spareThreads);
        try {
            LlvmOptions.check(job.codeOptions().llvmOptions());
            NativeTarget target = job.machine().nativeTarget();
            return target == null
                    ? new JobRun(job, compilations, helpers, progress, diagnostics).run()
                    : new NativeJobRun(
                                    job,
                                    Admission.forNative(target, trust),
                                    compilations,
                                    helpers,
                                    progress,
                                    diagnostics)
                            .run();
        } catch (RuntimeException | StackOverflowError e) {
            diagnostics.add(Diagnostic.of("the linker", e));
            return JobResult.failure(diagnostics);
        }
    }
}
