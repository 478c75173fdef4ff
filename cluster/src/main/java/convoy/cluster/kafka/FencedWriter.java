package convoy.cluster.kafka;

import convoy.common.cluster.ClusterException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a shard's leader writes. All of it goes into transactions under the shard's id, so Kafka refuses a
 * leader as soon as its successor has opened a writer.
 *
 * <p>Only the state topic is read committed. Blobs and tasks are named by their content, so those of an aborted
 * transaction do no harm, and their readers need not wait for a commit.
 */
public final class FencedWriter implements Appender, AutoCloseable {
    private final Clients clients;
    private final Producer<String, byte[]> producer;
    private boolean inTransaction;

    FencedWriter(Clients clients, String transactionalId) {
        this.clients = clients;
        // Behind a batch that is held up by the last commit, a second would arrive out of sequence and be logged as an
        // error.
        producer = clients.producer(
                Map.of("transactional.id", transactionalId, "max.in.flight.requests.per.connection", 1));
        try {
            clients.run("take over " + transactionalId, producer::initTransactions);
        } catch (ClusterException e) {
            close();
            throw e;
        }
    }

    @Override
    public synchronized CompletableFuture<Long> append(Log log, String key, byte @Nullable [] value) {
        begin();
        return clients.append(producer, log, key, value);
    }

    private void begin() {
        if (!inTransaction) {
            clients.run("begin a transaction", producer::beginTransaction);
            inTransaction = true;
        }
    }

    /** Throws {@link ClusterException} if any append failed or another leader has taken over; the writer is then spent. */
    public synchronized void commit() {
        if (inTransaction) {
            clients.run("commit", producer::commitTransaction);
            inTransaction = false;
        }
    }

    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        producer.close(Duration.ZERO);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
