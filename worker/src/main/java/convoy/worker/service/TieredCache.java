package convoy.worker.service;

import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.SharedCache;
import convoy.common.ContentKey;
import convoy.common.cluster.ClusterException;
import convoy.common.store.Cache;
import java.util.Optional;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The host's cache in front of the cluster's, so that a plugin which one worker has built serves them all. */
final class TieredCache implements Cache, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TieredCache.class);

    private final Cache local;
    private final Kafka kafka;
    private final SharedCache shared;
    private final Predicate<ContentKey> isTaskKey;

    /** Objects reach the cluster as their tasks' results, so what is stored under a task's key stays on the host. */
    TieredCache(Cache local, Kafka kafka, Predicate<ContentKey> isTaskKey) {
        this.local = local;
        this.kafka = kafka;
        this.isTaskKey = isTaskKey;
        shared = new SharedCache(kafka, SharedCache.Section.INTERMEDIATES);
    }

    /** The index is followed in the background anyway, so a failure costs a few misses at most. */
    void catchUp() throws InterruptedException {
        try {
            shared.catchUp();
        } catch (ClusterException e) {
            LOG.warn("starting without the cluster's cache: {}", e.getMessage());
        }
    }

    @Override
    public Optional<byte[]> get(ContentKey key) {
        return local.get(key).or(() -> fetch(key));
    }

    private Optional<byte[]> fetch(ContentKey key) {
        try {
            Optional<byte[]> value = shared.get(key, kafka);
            value.ifPresent(bytes -> local.put(key, bytes));
            return value;
        } catch (ClusterException e) {
            LOG.warn("cannot read the cluster's cache: {}", e.getMessage());
            return Optional.empty();
        }
    }

    @Override
    public void put(ContentKey key, byte[] value) {
        local.put(key, value);
        try {
            if (!isTaskKey.test(key)) {
                SharedCache.put(kafka, SharedCache.Section.INTERMEDIATES, key, value, kafka);
            }
        } catch (ClusterException e) {
            LOG.warn("cannot write to the cluster's cache: {}", e.getMessage());
        }
    }

    @Override
    public void close() {
        shared.close();
    }
}
