package convoy.cluster.kafka;

import static java.util.Objects.requireNonNull;

import convoy.common.cluster.ClusterException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Writes to logs. Thread-safe. */
@FunctionalInterface
public interface Appender {
    /** The future gives the offset once every replica in sync has the record. A null value deletes the key. */
    CompletableFuture<Long> append(Log log, String key, byte @Nullable [] value);

    /** For a record whose loss the protocol survives, or that a commit will confirm. */
    @SuppressWarnings("FutureReturnValueIgnored")
    default void send(Log log, String key, byte @Nullable [] value) {
        append(log, key, value);
    }

    /** Waits for an append, and throws {@link ClusterException} if it failed. */
    static long await(CompletableFuture<Long> append) {
        try {
            return append.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ClusterException("interrupted while writing to Kafka", e);
        } catch (ExecutionException e) {
            throw new ClusterException(
                    String.valueOf(requireNonNull(e.getCause()).getMessage()), e);
        }
    }
}
