package convoy.coordinator;

import convoy.common.Threads;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.common.job.Progress;
import convoy.common.job.TaskQueue;
import convoy.common.store.BlobStore;
import java.util.ArrayList;
import java.util.List;

/** Takes a job from bitcode to a program. Thread-safe. */
public final class Coordinator {
    /** Blocks until the job ends. Bad input gives a result with errors. */
    public JobResult run(Job job, TaskQueue queue, BlobStore blobs, Progress progress) throws InterruptedException {
        return Threads.onDeepStack("coordinator", () -> {
            List<Diagnostic> diagnostics = new ArrayList<>();
            try (Compilations compilations = new Compilations(job.machine(), queue, blobs, progress)) {
                return new JobRun(job, compilations, progress, diagnostics).run();
            } catch (RuntimeException | StackOverflowError e) {
                diagnostics.add(Diagnostic.of("the linker", e));
                return JobResult.failure(diagnostics);
            }
        });
    }
}
