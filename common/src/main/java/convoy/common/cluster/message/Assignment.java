package convoy.common.cluster.message;

import convoy.common.store.BlobRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A task on its way to a pool.
 *
 * @param task an encoded {@code Task}
 * @param inputs where the blobs that it names are found
 * @param avoid a worker that is slow at this very task, and should leave it to another
 */
public record Assignment(
        Attempt attempt,
        byte[] task,
        List<BlobRef> inputs,
        @Nullable String avoid) {}
