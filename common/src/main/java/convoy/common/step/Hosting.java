package convoy.common.step;

import convoy.common.ContentKey;
import convoy.common.codec.Codec;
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
    public CompletableFuture<Optional<byte[]>> serve(Frame request) {
        if (request.kind() != Frame.Kind.SUBMIT) {
            return CompletableFuture.completedFuture(answer(request));
        }
        CompletableFuture<TaskResult> result = queue.submit(Codec.decode(request.body(), Task.class));
        CompletableFuture<Optional<byte[]>> answer = result.thenApply(value -> Optional.of(Codec.encode(value)));
        var unused = answer.whenComplete((value, failure) -> result.cancel(false));
        return answer;
    }

    private Optional<byte[]> answer(Frame request) {
        byte[] body = request.body();
        return switch (request.kind()) {
            case GET_BLOB -> blobs.get(Codec.decode(body, BlobRef.class));
            case PUT_BLOB -> Optional.of(Codec.encode(blobs.put(body)));
            case GET_CACHED -> cache.get(Codec.decode(body, ContentKey.class));
            case PUT_CACHED -> {
                Frame.Cached entry = Frame.BODIES.decode(body, Frame.Cached.class);
                cache.put(new ContentKey(entry.key()), entry.value());
                yield Optional.empty();
            }
            case PROGRESS -> {
                Frame.Progressed now = Frame.BODIES.decode(body, Frame.Progressed.class);
                progress.report(now.step(), now.done(), now.total());
                yield Optional.empty();
            }
            default -> throw new CrashException("the compiler's process sent " + request.kind());
        };
    }
}
