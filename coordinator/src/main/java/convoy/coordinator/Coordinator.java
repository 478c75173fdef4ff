package convoy.coordinator;

import convoy.common.Threads;
import convoy.common.job.CodeOptions;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.common.job.LlvmOptions;
import convoy.common.job.NativeTarget;
import convoy.common.job.OptimizationLevel;
import convoy.common.job.Progress;
import convoy.common.job.TaskQueue;
import convoy.common.job.Trust;
import convoy.common.store.BlobStore;
import convoy.coordinator.link.Admission;
import convoy.coordinator.partition.Helpers;
import convoy.coordinator.reassemble.CodeTooLarge;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
        return Threads.onDeepStack("coordinator", () -> attempt(job, queue, blobs, progress));
    }

    private JobResult attempt(Job job, TaskQueue queue, BlobStore blobs, Progress progress)
            throws InterruptedException {
        Helpers helpers = new Helpers(spareThreads);
        try (Compilations compilations = new Compilations(job, queue, blobs, progress, helpers)) {
            return compile(job, compilations, helpers, progress).withTemporaries(compilations.temporaries());
        } catch (CodeTooLarge e) {
            CodeOptions smaller = smaller(job.codeOptions()).orElseThrow();
            return attempt(job.with(smaller), queue, blobs, progress);
        } catch (RuntimeException e) {
            return JobResult.failure(List.of(Diagnostic.of("the linker", e)));
        }
    }

    /** The next try for a program that does not fit. What costs least speed is given up first. */
    private static Optional<CodeOptions> smaller(CodeOptions options) {
        if (runsAny(options, CodeOptions.GROWING_PASSES)) {
            return Optional.of(options.withoutPasses(CodeOptions.GROWING_PASSES));
        }
        if (options.profile() != null) {
            return Optional.of(options.withProfile(null));
        }
        return runsAny(options, CodeOptions.COPYING_PASSES)
                ? Optional.of(options.withoutPasses(CodeOptions.COPYING_PASSES))
                : Optional.empty();
    }

    private static boolean runsAny(CodeOptions options, List<String> passes) {
        return options.level() != OptimizationLevel.OS
                && !options.disabledPasses().containsAll(passes);
    }

    private JobResult compile(Job job, Compilations compilations, Helpers helpers, Progress progress)
            throws InterruptedException {
        List<Diagnostic> diagnostics = new ArrayList<>();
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
        } catch (CodeTooLarge e) {
            if (smaller(job.codeOptions()).isPresent()) {
                throw e;
            }
            diagnostics.add(e.diagnostic(job.codeOptions().level()));
            return JobResult.failure(diagnostics);
        } catch (RuntimeException | StackOverflowError e) {
            diagnostics.add(Diagnostic.of("the linker", e));
            return JobResult.failure(diagnostics);
        }
    }
}
