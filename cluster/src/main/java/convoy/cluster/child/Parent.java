package convoy.cluster.child;

import convoy.common.ContentKey;
import convoy.common.job.JobCodec;
import convoy.common.job.Progress;
import convoy.common.job.Task;
import convoy.common.job.TaskQueue;
import convoy.common.job.TaskResult;
import convoy.common.store.BlobRef;
import convoy.common.store.BlobStore;
import java.io.DataOutputStream;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The service as one call in a child sees it: each method is a question over the pipe. */
final class Parent implements BlobStore, TaskQueue, Progress {
    private final long call;
    private final DataOutputStream out;
    private final AtomicLong nextQuestion = new AtomicLong();
    private final Map<Long, CompletableFuture<Optional<byte[]>>> unanswered = new ConcurrentHashMap<>();
    private volatile boolean hungUp;

    Parent(long call, DataOutputStream out) {
        this.call = call;
        this.out = out;
    }

    @Override
    public BlobRef put(byte[] content) {
        return JobCodec.decode(ask(PipeFrame.Kind.PUT_BLOB, content).join().orElseThrow(), BlobRef.class);
    }

    @Override
    public Optional<byte[]> get(BlobRef reference) {
        return ask(PipeFrame.Kind.GET_BLOB, JobCodec.encode(reference)).join();
    }

    @Override
    public CompletableFuture<TaskResult> submit(Task task) {
        long question = nextQuestion.incrementAndGet();
        // Asynchronous, so that what the step chains to the result may ask again without blocking the pipe's reader.
        CompletableFuture<TaskResult> result = ask(PipeFrame.Kind.SUBMIT, question, JobCodec.encode(task))
                .thenApplyAsync(answer -> JobCodec.decode(answer.orElseThrow(), TaskResult.class));
        var unused = result.whenComplete((value, failure) -> {
            if (result.isCancelled()) {
                new PipeFrame(PipeFrame.Kind.WITHDRAW, call, question, PipeFrame.EMPTY).write(out);
            }
        });
        return result;
    }

    @Override
    public void report(String step, int done, int total) {
        tell(PipeFrame.Kind.PROGRESS, new PipeFrame.Progressed(step, done, total));
    }

    Optional<byte[]> getCached(ContentKey key) {
        return ask(PipeFrame.Kind.GET_CACHED, JobCodec.encode(key)).join();
    }

    void putCached(ContentKey key, byte[] value) {
        tell(PipeFrame.Kind.PUT_CACHED, new PipeFrame.Cached(key.hex(), value));
    }

    void receive(PipeFrame answer) {
        CompletableFuture<Optional<byte[]>> waiting = unanswered.remove(answer.question());
        if (waiting != null) {
            waiting.complete(answer.kind() == PipeFrame.Kind.ANSWER ? Optional.of(answer.body()) : Optional.empty());
        }
    }

    /** The service has left the call, so no question will be answered. */
    void hangUp() {
        hungUp = true;
        unanswered.values().forEach(waiting -> waiting.cancel(false));
    }

    private void tell(PipeFrame.Kind kind, Object body) {
        new PipeFrame(kind, call, 0, PipeFrame.BODIES.encode(body)).write(out);
    }

    private CompletableFuture<Optional<byte[]>> ask(PipeFrame.Kind kind, byte[] body) {
        return ask(kind, nextQuestion.incrementAndGet(), body);
    }

    private CompletableFuture<Optional<byte[]>> ask(PipeFrame.Kind kind, long question, byte[] body) {
        CompletableFuture<Optional<byte[]>> answer = new CompletableFuture<>();
        unanswered.put(question, answer);
        if (hungUp) {
            answer.cancel(false);
        } else {
            new PipeFrame(kind, call, question, body).write(out);
        }
        return answer;
    }
}
