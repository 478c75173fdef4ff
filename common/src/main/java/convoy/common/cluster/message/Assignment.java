package convoy.common.cluster.message;

import convoy.common.store.BlobRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A task on its way to a pool.
 *
 * @param task an encoded {@code Task}
 * @param enclosed those of the blobs that it names which are small enough to travel with it
 * @param inputs where the others are found
 * @param avoid a worker that is slow at this very task, and should leave it to another
 * @param suspect whether the task has crashed before, so that the worker should watch where it does
 * @param intermediates what the cluster's cache holds for its input and its machine, so that workers need no index
 */
public record Assignment(
        Attempt attempt,
        byte[] task,
        List<byte[]> enclosed,
        List<BlobRef> inputs,
        @Nullable String avoid,
        boolean suspect,
        List<CacheEntry> intermediates) {
    public Assignment(
            Attempt attempt,
            byte[] task,
            List<byte[]> enclosed,
            List<BlobRef> inputs,
            @Nullable String avoid,
            boolean suspect) {
        this(attempt, task, enclosed, inputs, avoid, suspect, List.of());
    }
}
