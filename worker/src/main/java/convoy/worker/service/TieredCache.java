package convoy.worker.service;

import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.SharedCache;
import convoy.common.ContentKey;
import convoy.common.cluster.ClusterException;
import convoy.common.store.Cache;
import java.util.Collection;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The host's cache in front of the cluster's, so that a plugin which one worker has built serves them all. */
final class TieredCache implements Cache {
    private static final Logger LOG = LoggerFactory.getLogger(TieredCache.class);

    private final Cache local;
    private final Kafka kafka;
    private final SharedCache shared;
    private final Collection<TaskRun> runs;

    /** {@code runs} is a live view. Of the cluster's cache, only what their assignments name can be found. */
    TieredCache(Cache local, Kafka kafka, Collection<TaskRun> runs) {
        this.local = local;
        this.kafka = kafka;
        this.runs = runs;
        shared = new SharedCache(kafka);
    }

    @Override
    public Optional<byte[]> get(ContentKey key) {
        return local.get(key).or(() -> fetch(key));
    }

    private Optional<byte[]> fetch(ContentKey key) {
        try {
            Optional<byte[]> value = runs.stream()
                    .flatMap(run -> run.intermediates().stream())
                    .filter(entry -> entry.key().equals(key))
                    .findAny()
                    .flatMap(entry -> shared.get(SharedCache.Section.INTERMEDIATES, entry, kafka, moved -> {}));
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
            // Objects reach the cluster as their tasks' results, so a task's own key stays on the host.
            if (runs.stream().noneMatch(run -> run.attempt().key().equals(key))) {
                SharedCache.put(kafka, SharedCache.Section.INTERMEDIATES, key, value, kafka);
            }
        } catch (ClusterException e) {
            LOG.warn("cannot write to the cluster's cache: {}", e.getMessage());
        }
    }
}
