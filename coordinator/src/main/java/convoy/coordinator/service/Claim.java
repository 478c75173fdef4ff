package convoy.coordinator.service;

import convoy.common.ContentKey;
import convoy.common.cluster.message.CacheEntry;
import convoy.common.cluster.message.JobRequest;
import convoy.common.store.BlobRef;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A job's wish to have a task done. Cancelling the outcome withdraws it.
 *
 * @param order the job's place in its shard's log
 * @param size the bytes of bitcode, as a guess at the effort
 * @param task an encoded {@code Task}
 * @param intermediates asked when the task is published, by when other tasks may have added to them
 * @param afresh whether an earlier result for the key has turned out to be lost
 */
record Claim(
        JobRequest.Submit job,
        long order,
        ContentKey key,
        String label,
        int size,
        byte[] task,
        List<byte[]> enclosed,
        List<BlobRef> inputs,
        Supplier<List<CacheEntry>> intermediates,
        boolean afresh,
        CompletableFuture<Outcome> outcome) {

    sealed interface Outcome {}

    /** {@code shared} says that the work was done for another claim. */
    record Delivered(BlobRef parcel, byte @Nullable [] enclosed, boolean shared) implements Outcome {}

    record GivenUp(String reason) implements Outcome {}
}
