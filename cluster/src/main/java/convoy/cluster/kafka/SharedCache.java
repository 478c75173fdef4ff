package convoy.cluster.kafka;

import convoy.common.ContentKey;
import convoy.common.cluster.message.CacheEntry;
import convoy.common.cluster.message.Messages;
import convoy.common.store.BlobRef;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * The cluster's cache: blobs that Kafka evicts oldest first, and an index of them, which a {@link CacheIndex} follows.
 * An entry enters the index only after its blob is stored, and a blob that is gone or damaged is a miss.
 */
public final class SharedCache {
    /** The index's partitions. */
    public enum Section {
        /** Parcels by task key. */
        OBJECTS,
        /** What workers keep between tasks, such as backend plugins. */
        INTERMEDIATES
    }

    private static final Duration BOUNDS_LIFETIME = Duration.ofSeconds(30);

    private record Bounds(long start, long end, long readAt) {}

    private final Kafka kafka;
    private final Map<Integer, Bounds> bounds = new ConcurrentHashMap<>();

    public SharedCache(Kafka kafka) {
        this.kafka = kafka;
    }

    /** Stores a value and announces it to the coordinators. */
    public static BlobRef put(Kafka kafka, Section section, ContentKey key, byte[] value, Appender through) {
        BlobRef blob = kafka.blobs().putInCache(value, through);
        through.send(indexLog(kafka, section), key.hex(), Messages.encode(blob));
        return blob;
    }

    /** A value that is next in line for eviction is stored again, through the appender, and {@code moved} hears where. */
    public Optional<byte[]> get(Section section, CacheEntry entry, Appender through, Consumer<BlobRef> moved) {
        Optional<byte[]> value = kafka.blobs().get(entry.blob());
        if (value.isPresent() && isAboutToBeEvicted(entry.blob())) {
            moved.accept(put(kafka, section, entry.key(), value.get(), through));
        }
        return value;
    }

    private boolean isAboutToBeEvicted(BlobRef blob) {
        BlobPosition position = BlobPosition.of(blob).orElseThrow();
        Bounds known = bounds.get(position.partition());
        if (known == null || System.nanoTime() - known.readAt() > BOUNDS_LIFETIME.toNanos()) {
            Log log = kafka.log(Topic.CACHE_BLOBS, position.partition());
            known = new Bounds(kafka.start(log), kafka.end(log), System.nanoTime());
            bounds.put(position.partition(), known);
        }
        boolean evicting = known.start() > 0;
        return evicting && position.first() < known.start() + (known.end() - known.start()) / 4;
    }

    static Log indexLog(Kafka kafka, Section section) {
        return kafka.log(Topic.CACHE_INDEX, section == Section.OBJECTS ? 0 : 1);
    }
}
