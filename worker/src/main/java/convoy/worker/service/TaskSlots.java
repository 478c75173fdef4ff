package convoy.worker.service;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import convoy.cluster.child.TaskStep;
import convoy.cluster.kafka.Blobs;
import convoy.common.ContentKey;
import convoy.common.cluster.ClusterException;
import convoy.common.job.Task;
import convoy.common.job.TaskResult;
import convoy.common.store.BlobRef;
import convoy.common.store.BlobStore;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lets a fixed number of tasks into the compile step at once, and fetches their inputs. */
final class TaskSlots implements AutoCloseable {
    private static final int KEPT_BLOBS = 16;
    private static final int MAX_KEPT_BYTES = 2 << 20;

    private final int count;
    private final Semaphore free;
    private final TaskStep step;
    private final Blobs blobs;

    /** All tasks of a job name the same machine. */
    private final Cache<ContentKey, byte[]> recent =
            Caffeine.newBuilder().maximumSize(KEPT_BLOBS).build();

    TaskSlots(int count, TaskStep step, Blobs blobs) {
        this.count = count;
        this.step = step;
        this.blobs = blobs;
        free = new Semaphore(count, true);
    }

    int busy() {
        return count - free.availablePermits();
    }

    byte[] fetch(BlobRef input) {
        byte[] content = recent.getIfPresent(input.hash());
        if (content == null) {
            content = blobs.get(input).orElseThrow(() -> new ClusterException("an input is missing from Kafka"));
            if (content.length <= MAX_KEPT_BYTES) {
                recent.put(input.hash(), content);
            }
        }
        return content;
    }

    /** With a listener for the place that the task has got to, it is run the slower way that tells. */
    TaskResult run(Task task, BlobStore store, @Nullable Consumer<String> place) throws InterruptedException {
        free.acquire();
        try {
            return place == null ? step.run(task, store) : step.runWatched(task, store, place);
        } finally {
            free.release();
        }
    }

    @Override
    public void close() {
        step.close();
    }
}
