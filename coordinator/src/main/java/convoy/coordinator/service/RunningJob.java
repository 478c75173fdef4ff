package convoy.coordinator.service;

import static java.util.Objects.requireNonNull;

import convoy.cluster.ServiceThreads;
import convoy.cluster.child.CrashException;
import convoy.cluster.kafka.Appender;
import convoy.common.ContentKey;
import convoy.common.ConvoyException;
import convoy.common.cluster.ClusterException;
import convoy.common.cluster.message.JobRequest;
import convoy.common.cluster.message.JobStatus;
import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.Parcel;
import convoy.common.codec.CodecException;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.JobCodec;
import convoy.common.job.JobResult;
import convoy.common.job.Progress;
import convoy.common.job.Task;
import convoy.common.job.TaskQueue;
import convoy.common.job.TaskResult;
import convoy.common.store.BlobRef;
import convoy.common.store.BlobStore;
import convoy.common.store.MemoryBlobStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a job's step, on a thread of its own. It is the step's task queue, and looks in the cache first. */
final class RunningJob implements TaskQueue {
    private static final int MAX_LOST_RESULTS = 3;

    /** Room for the C library's partitions, which do not count against the job. */
    private static final int LIBRARY_PARTITIONS = 1024;

    /** Hears from a run, on any thread. */
    interface Listener extends Progress {
        void diagnosed(List<Diagnostic> diagnostics);

        void lookedUp(boolean hit);

        void claimed(Claim claim);

        void ended(JobStatus.Phase phase, String note, BlobRef result);

        /** Kafka failed us. That is no fault of the job's, which should be run again. */
        void disrupted(ClusterException cause);
    }

    private final JobRequest.Submit request;
    private final long order;
    private final int shard;
    private final Facilities facilities;
    private final Appender writer;
    private final Executor helpers;
    private final Listener listener;

    /** The step's blobs stay here. Only those of tasks that miss the cache are uploaded. */
    private final BlobStore staged = new MemoryBlobStore();

    private final Map<ContentKey, BlobRef> uploaded = new ConcurrentHashMap<>();
    private final AtomicInteger nextTask = new AtomicInteger();
    private final Map<Integer, CompletableFuture<TaskResult>> outstanding = new ConcurrentHashMap<>();
    private @Nullable Thread thread;

    RunningJob(
            JobRequest.Submit request,
            long order,
            int shard,
            Facilities facilities,
            Appender writer,
            Executor helpers,
            Listener listener) {
        this.request = request;
        this.order = order;
        this.shard = shard;
        this.facilities = facilities;
        this.writer = writer;
        this.helpers = helpers;
        this.listener = listener;
    }

    void start() {
        thread = ServiceThreads.start("job-" + request.id(), this::run);
    }

    void stop() {
        requireNonNull(thread).interrupt();
        outstanding.values().forEach(result -> result.cancel(false));
    }

    private void run() throws InterruptedException {
        try {
            JobResult result = compile();
            BlobRef stored = facilities.kafka().blobs().putForJob(JobCodec.encode(result), shard, writer);
            String firstError = result.diagnostics().stream()
                    .filter(Diagnostic::isError)
                    .map(Diagnostic::message)
                    .findFirst()
                    .orElse("");
            listener.ended(result.succeeded() ? JobStatus.Phase.SUCCEEDED : JobStatus.Phase.FAILED, firstError, stored);
        } catch (ClusterException e) {
            listener.disrupted(e);
        } catch (RuntimeException | OutOfMemoryError e) {
            listener.disrupted(new ClusterException("cannot store the result: " + e, e));
        }
    }

    private JobResult compile() throws InterruptedException {
        try {
            return facilities.step().run(load(), this, staged, listener);
        } catch (ClusterException e) {
            throw e;
        } catch (CrashException e) {
            return JobResult.failure(List.of(Diagnostic.error("cannot link the program: " + e.getMessage())));
        } catch (RuntimeException | Error e) {
            return JobResult.failure(List.of(Diagnostic.of("the coordinator", e)));
        }
    }

    private Job load() {
        Job job = JobCodec.decode(
                facilities
                        .kafka()
                        .blobs()
                        .get(request.job())
                        .orElseThrow(() -> new ConvoyException(
                                "the job's input is missing from Kafka or damaged; submit it again")),
                Job.class);
        facilities.settings().limits().checkPartitions(job.linkOptions().partitions());
        return job;
    }

    @Override
    public CompletableFuture<TaskResult> submit(Task task) {
        CompletableFuture<TaskResult> result = new CompletableFuture<>();
        int number = nextTask.incrementAndGet();
        outstanding.put(number, result);
        var unused = result.whenComplete((value, failure) -> {
            outstanding.remove(number);
            if (value != null && !value.diagnostics().isEmpty()) {
                listener.diagnosed(value.diagnostics());
            }
        });
        guard(task, result, () -> {
            facilities.settings().limits().checkPartitions(outstanding.size() - LIBRARY_PARTITIONS);
            Optional<TaskResult> hit =
                    facilities.cache().object(task.key(), writer).flatMap(parcel -> unpack(task, parcel, true));
            listener.lookedUp(hit.isPresent());
            hit.ifPresentOrElse(result::complete, () -> claim(task, result, 0));
        });
        return result;
    }

    private void claim(Task task, CompletableFuture<TaskResult> result, int lostResults) {
        boolean small = task.input().size() <= Messages.MAX_ENCLOSED_BYTES;
        List<byte[]> enclosed = small ? List.of(staged.get(task.input()).orElseThrow()) : List.of();
        List<BlobRef> inputs = Stream.concat(
                        small ? Stream.empty() : Stream.of(task.input()), task.otherFiles().stream())
                .map(this::upload)
                .toList();
        CompletableFuture<Claim.Outcome> outcome = new CompletableFuture<>();
        var unused = result.whenComplete((value, failure) -> outcome.cancel(false));
        var unusedSettling = outcome.thenAcceptAsync(
                news -> guard(task, result, () -> settle(task, result, news, lostResults)), helpers);
        listener.claimed(new Claim(
                request,
                order,
                task.key(),
                task.label(),
                task.input().size(),
                JobCodec.encode(task),
                enclosed,
                inputs,
                () -> facilities.cache().derivedFrom(task.subjects()),
                lostResults > 0,
                outcome));
    }

    private void settle(Task task, CompletableFuture<TaskResult> result, Claim.Outcome outcome, int lostResults) {
        if (outcome instanceof Claim.GivenUp givenUp) {
            throw new ConvoyException(givenUp.reason());
        }
        Claim.Delivered delivered = (Claim.Delivered) outcome;
        Optional<TaskResult> found = Optional.ofNullable(delivered.enclosed())
                .filter(parcel ->
                        ContentKey.of(parcel).equals(delivered.parcel().hash()))
                .or(() -> facilities.kafka().blobs().get(delivered.parcel()))
                .flatMap(parcel -> unpack(task, parcel, delivered.shared()));
        if (found.isPresent()) {
            result.complete(found.get());
        } else if (lostResults < MAX_LOST_RESULTS) {
            claim(task, result, lostResults + 1);
        } else {
            throw new ConvoyException("its object keeps vanishing from Kafka; is the cluster's cache too small?");
        }
    }

    private void guard(Task task, CompletableFuture<TaskResult> result, Runnable action) {
        try {
            action.run();
        } catch (ClusterException e) {
            listener.disrupted(e);
        } catch (RuntimeException e) {
            Diagnostic error = e instanceof ConvoyException
                    ? Diagnostic.error("cannot compile " + task.label() + ": " + e.getMessage())
                    : Diagnostic.of(task.label(), e);
            result.complete(new TaskResult(task.key(), null, List.of(error), false, 0));
        }
    }

    private BlobRef upload(BlobRef blob) {
        return uploaded.computeIfAbsent(
                blob.hash(),
                hash -> facilities.kafka().blobs().putForJob(staged.get(blob).orElseThrow(), shard, writer));
    }

    /** Returns nothing unless the parcel answers this very task and holds the object that it promises. */
    private Optional<TaskResult> unpack(Task task, byte[] encoded, boolean reused) {
        try {
            Parcel parcel = Messages.decode(encoded, Parcel.class);
            TaskResult result = JobCodec.decode(parcel.result(), TaskResult.class);
            parcel.blobs().forEach(staged::put);
            BlobRef object = result.object();
            if (!task.key().equals(result.key())
                    || (object != null && staged.get(object).isEmpty())) {
                return Optional.empty();
            }
            return Optional.of(reused ? new TaskResult(task.key(), object, result.diagnostics(), true, 0) : result);
        } catch (CodecException e) {
            return Optional.empty();
        }
    }
}
