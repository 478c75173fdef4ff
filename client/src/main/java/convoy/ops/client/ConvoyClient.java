package convoy.ops.client;

import convoy.cluster.kafka.Appender;
import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.Log;
import convoy.cluster.kafka.Topic;
import convoy.common.ContentKey;
import convoy.common.ConvoyException;
import convoy.common.cluster.ClusterException;
import convoy.common.cluster.Endpoint;
import convoy.common.cluster.Limits;
import convoy.common.cluster.Problem;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.JobRequest;
import convoy.common.cluster.message.JobStatus;
import convoy.common.cluster.message.Messages;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.JobCodec;
import convoy.common.job.JobResult;
import convoy.common.store.BlobRef;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A connection to a cluster. It needs only Kafka: jobs are accepted while no coordinator or worker runs, and go on when
 * the client is gone. Thread-safe.
 *
 * <p>Methods throw {@link ClusterException} when Kafka is unreachable or refuses, and {@link ConvoyException} for an
 * unknown job or one that is over a limit.
 */
public final class ConvoyClient implements AutoCloseable {
    private final Kafka kafka;
    private final Limits limits;
    private final StatusReader statuses;

    private ConvoyClient(Kafka kafka, Limits limits) {
        this.kafka = kafka;
        this.limits = limits;
        statuses = new StatusReader(kafka);
    }

    /** {@code servers} is {@code HOST:PORT}, or several with commas between them. */
    public static ConvoyClient connect(String servers) {
        return connect(Endpoint.of(servers));
    }

    public static ConvoyClient connect(Endpoint kafka) {
        return connect(kafka, Limits.DEFAULT);
    }

    /** Lower limits than the cluster's make this client refuse sooner. Higher ones gain nothing. */
    public static ConvoyClient connect(Endpoint kafka, Limits limits) {
        return new ConvoyClient(Kafka.connect(kafka), limits);
    }

    /** Returns once Kafka has the job durably. Throws if its request id is that of another job which is still kept. */
    public JobId submit(Job job, Submission submission) {
        limits.checkPartitions(job.linkOptions().partitions());
        limits.checkJobBytes(job.modules().stream()
                .mapToLong(module -> module.bitcode().length)
                .sum());
        byte[] encoded = JobCodec.encode(job);
        limits.checkJobBytes(encoded.length);
        String token = submission.newToken();
        Place place = ask(() -> place(submission, token, encoded));
        JobId id = place.id();
        if (!place.isKept()) {
            send(submission.request(id, kafka.blobs().putForJob(encoded, id.shard(), kafka)));
            if (submission.isRepeatable()) {
                // Another client may have taken the id in the meantime, and the first in the log gets it.
                ask(() -> isKept(id, encoded));
            }
        }
        return id;
    }

    /** A job's id, and whether an earlier submission has queued it. */
    private record Place(JobId id, boolean isKept) {}

    private Place place(Submission submission, String token, byte[] job) {
        int shards = kafka.refreshShards();
        if (submission.isRepeatable()) {
            // The request may first have been made while there were fewer shards.
            for (int count : kafka.growth().earlierCounts(shards)) {
                JobId earlier = new JobId(Math.floorMod(token.hashCode(), count), 0, token);
                if (isKept(earlier, job)) {
                    return new Place(earlier, true);
                }
            }
        }
        int shard = submission.shard(Math.floorMod(token.hashCode(), shards), shards);
        // A repeated request must get the same id, so its id cannot depend on how far the log has grown.
        JobId id = new JobId(shard, submission.isRepeatable() ? 0 : kafka.end(kafka.log(Topic.STATE, shard)), token);
        if (submission.isRepeatable() && isKept(id, job)) {
            return new Place(id, true);
        }
        checkRoom(shard);
        return new Place(id, false);
    }

    /** For steps that only read, and so can be repeated. Kafka's producer follows a change of broker by itself. */
    private <T> T ask(Supplier<T> question) {
        try {
            return Outage.awaitFailover(kafka::canFailOver, question);
        } catch (ClusterException e) {
            throw kafka.withCause(e);
        }
    }

    /** Throws if the id belongs to a different job, whose program the caller would take for that of this one. */
    private boolean isKept(JobId id, byte[] job) {
        Optional<JobStatus> kept = statuses.find(id);
        if (kept.isPresent() && !kept.get().request().job().hash().equals(ContentKey.of(job))) {
            throw new ConvoyException("the request id is taken by job " + id
                    + ", which has other inputs or options; choose another request id");
        }
        return kept.isPresent();
    }

    /** The length of the log bounds the queue's, and is much quicker to learn. */
    private void checkRoom(int shard) {
        Log requests = kafka.log(Topic.JOBS, shard);
        long end = kafka.end(requests);
        if (end >= limits.queuedJobs() && end - kafka.start(requests) >= limits.queuedJobs()) {
            limits.checkRoomInQueue(statuses.list(shard, unreadable -> {}).stream()
                    .filter(status -> !status.hasEnded())
                    .count());
        }
    }

    public JobStatus status(JobId id) {
        return ask(() -> statuses.get(id));
    }

    /** Every job that is unfinished or whose result is still kept, oldest first. Throws if one needs a later release. */
    public List<JobStatus> list() {
        return list(unreadable -> {
            throw new ConvoyException(unreadable.toString());
        });
    }

    /** As {@link #list()}, but leaves out a job that only a later release can read, and tells of it. */
    public List<JobStatus> list(Consumer<Problem> unreadable) {
        return IntStream.range(0, shards())
                .mapToObj(shard -> ask(() -> statuses.list(shard, unreadable)))
                .flatMap(List::stream)
                .sorted(Comparator.comparingLong(status -> status.request().submittedMillis()))
                .toList();
    }

    /** As many as there are now, since shards can be added at any time. */
    public int shards() {
        return ask(kafka::refreshShards);
    }

    /** What is wrong with the cluster, as far as Kafka lets this user see and these jobs show. */
    public List<Problem> problems(List<JobStatus> jobs) {
        return Stream.concat(kafka.problems().stream(), StatusReader.neglect(jobs).stream())
                .toList();
    }

    /** Asks for the job to be stopped, and returns without waiting. Returns false for a job that has ended. */
    public boolean cancel(JobId id) {
        if (status(id).hasEnded()) {
            return false;
        }
        send(new JobRequest.Cancel(id));
        return true;
    }

    public JobResult await(JobId id) throws InterruptedException {
        return await(id, status -> {});
    }

    /**
     * Waits for the job's end, and tells the observer of each change on the way. A job that failed or was cancelled
     * gives a result with errors and no program. Interrupting the wait leaves the job running.
     */
    public JobResult await(JobId id, Consumer<JobStatus> observer) throws InterruptedException {
        try {
            JobStatus ended = statuses.awaitEnd(id, observer);
            return Outage.rideOut(id, () -> resultOf(ended));
        } catch (ClusterException e) {
            if (Thread.interrupted()) {
                throw new InterruptedException("stopped waiting for job " + id);
            }
            throw e;
        }
    }

    private JobResult resultOf(JobStatus ended) {
        BlobRef result = ended.result();
        if (result == null) {
            String why =
                    ended.phase() == JobStatus.Phase.CANCELLED ? "job " + ended.id() + " was cancelled" : ended.note();
            return JobResult.failure(List.of(Diagnostic.error(why)));
        }
        return JobCodec.decode(
                kafka.blobs()
                        .get(result)
                        .orElseThrow(
                                () -> new ConvoyException("the result of job " + ended.id() + " is no longer kept")),
                JobResult.class);
    }

    private void send(JobRequest request) {
        Appender.await(kafka.append(
                kafka.log(Topic.JOBS, request.id().shard()), request.id().toString(), Messages.encode(request)));
    }

    @Override
    public void close() {
        statuses.close();
        kafka.close();
    }
}
