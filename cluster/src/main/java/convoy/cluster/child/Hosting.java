package convoy.cluster.child;

import convoy.common.ContentKey;
import convoy.common.job.JobCodec;
import convoy.common.job.Progress;
import convoy.common.job.Task;
import convoy.common.job.TaskQueue;
import convoy.common.job.TaskResult;
import convoy.common.store.BlobRef;
import convoy.common.store.BlobStore;
import convoy.common.store.Cache;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Answers a child's questions from the objects that the service would have handed to the step itself. */
record Hosting(BlobStore blobs, TaskQueue queue, Progress progress, Cache cache) implements ChildProcess.Host {
    @Override
    public CompletableFuture<Optional<byte[]>> serve(PipeFrame request) {
        if (request.kind() != PipeFrame.Kind.SUBMIT) {
            return CompletableFuture.completedFuture(answer(request));
        }
        CompletableFuture<TaskResult> result = queue.submit(JobCodec.decode(request.body(), Task.class));
        CompletableFuture<Optional<byte[]>> answer = result.thenApply(value -> Optional.of(JobCodec.encode(value)));
        var unused = answer.whenComplete((value, failure) -> result.cancel(false));
        return answer;
    }

    private Optional<byte[]> answer(PipeFrame request) {
        byte[] body = request.body();
        return switch (request.kind()) {
            case GET_BLOB -> blobs.get(JobCodec.decode(body, BlobRef.class));
            case PUT_BLOB -> Optional.of(JobCodec.encode(blobs.put(body)));
            case GET_CACHED -> cache.get(JobCodec.decode(body, ContentKey.class));
            case PUT_CACHED -> {
                PipeFrame.Cached entry = PipeFrame.BODIES.decode(body, PipeFrame.Cached.class);
                cache.put(new ContentKey(entry.key()), entry.value());
                yield Optional.empty();
            }
            case PROGRESS -> {
                PipeFrame.Progressed now = PipeFrame.BODIES.decode(body, PipeFrame.Progressed.class);
                progress.report(now.step(), now.done(), now.total());
                yield Optional.empty();
            }
            default -> throw new CrashException("the compiler's process sent " + request.kind());
        };
    }
}
