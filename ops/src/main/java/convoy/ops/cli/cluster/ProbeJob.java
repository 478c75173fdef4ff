package convoy.ops.cli.cluster;

import convoy.common.cluster.Problem;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.JobStatus;
import convoy.common.job.CodeOptions;
import convoy.common.job.Job;
import convoy.common.job.LinkOptions;
import convoy.common.job.MachineFiles;
import convoy.common.job.NativeTarget;
import convoy.common.job.OptimizationLevel;
import convoy.ops.client.ConvoyClient;
import convoy.ops.client.Submission;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** Sends a tiny job through every shard. It is LLVM IR for a native target, which needs no machine and no Clang. */
final class ProbeJob {
    private static final Duration POLL = Duration.ofMillis(200);

    /** A reason to wait is believed once it has lasted for longer than a change of leader takes. */
    private static final Duration SETTLED = Duration.ofSeconds(15);

    private static final String SOURCE = """
            target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
            target triple = "x86_64-unknown-linux-gnu"
            define i64 @probe() {
              ret i64 %d
            }
            """;

    private ProbeJob() {}

    static List<Problem> send(ConvoyClient client, Duration timeout) throws InterruptedException {
        Submission submission = Submission.named("probe of cluster doctor").withPriority(Integer.MAX_VALUE);
        List<JobId> open = new ArrayList<>(IntStream.range(0, client.shards())
                .mapToObj(shard -> client.submit(newJob(), submission.onShard(shard)))
                .toList());
        long start = System.nanoTime();
        List<Problem> problems = new ArrayList<>();
        while (!open.isEmpty()) {
            Thread.sleep(POLL.toMillis());
            for (JobId id : List.copyOf(open)) {
                JobStatus status = client.status(id);
                Duration waited = Duration.ofNanos(System.nanoTime() - start);
                boolean hindered = !status.note().isEmpty() && waited.compareTo(SETTLED) > 0;
                if (status.hasEnded() || hindered || waited.compareTo(timeout) > 0) {
                    open.remove(id);
                    if (status.phase() != JobStatus.Phase.SUCCEEDED
                            || !client.await(id).succeeded()) {
                        problems.add(explain(status));
                        client.cancel(id);
                    }
                }
            }
        }
        return problems;
    }

    /** No cache has seen it, so a worker must compile it. It names its ABI, or 0.1.0 could not read it. */
    static Job newJob() {
        String source = SOURCE.formatted(ThreadLocalRandom.current().nextLong());
        return new Job(
                List.of(new Job.Module("probe.ll", source.getBytes(StandardCharsets.UTF_8))),
                MachineFiles.of(NativeTarget.of("x86_64")),
                new LinkOptions(1).withWideTypes(true),
                CodeOptions.of(OptimizationLevel.O0));
    }

    private static Problem explain(JobStatus status) {
        String probe = "the probe of shard " + status.id().shard();
        if (status.hasEnded()) {
            return Problem.stopping(
                    probe + " gave no result: " + status.note(),
                    "look for job " + status.id() + " in the coordinators' logs");
        } else if (status.note().isEmpty()) {
            return Problem.stopping(
                    probe + " did not end in time"
                            + (status.step().isEmpty() ? "" : "; its step was: " + status.step()),
                    "if all workers are busy, add some or raise --timeout; otherwise read the services' logs");
        }
        return Problem.stopping(
                probe + " waits: " + status.note(),
                "see that 'convoy coordinator' and 'convoy worker' run, from one release and with this namespace");
    }
}
