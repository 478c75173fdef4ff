package convoy.cluster.kafka;

import convoy.common.ContentKey;
import convoy.common.cluster.message.Messages;
import convoy.common.store.BlobRef;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The cluster's cache: blobs that Kafka evicts oldest first, and an index of them that this class follows in memory.
 * An entry enters the index only after its blob is stored, and a blob that is gone or damaged is a miss.
 */
public final class SharedCache implements AutoCloseable {
    /** The index's partitions, so that a process follows only what it looks up. */
    public enum Section {
        /** Parcels by task key, for coordinators. */
        OBJECTS,
        /** What workers keep between tasks, such as backend plugins. */
        INTERMEDIATES
    }

    private static final int MAX_ENTRIES = 300_000;
    private static final int MAX_ENTRY_BYTES = 4096;
    private static final Duration BOUNDS_LIFETIME = Duration.ofSeconds(30);

    private record Bounds(long start, long end, long readAt) {}

    private final Kafka kafka;
    private final Section section;
    private final Follower follower;
    private final Map<Integer, Bounds> bounds = new ConcurrentHashMap<>();

    /** References stay encoded, which takes a third of the memory. */
    private final Map<String, byte[]> index = Collections.synchronizedMap(new LinkedHashMap<>(16, 0.75f, true) {
        @Override
        protected boolean removeEldestEntry(Map.Entry<String, byte[]> eldest) {
            return size() > MAX_ENTRIES;
        }
    });

    public SharedCache(Kafka kafka, Section section) {
        this.kafka = kafka;
        this.section = section;
        follower = Follower.eager(kafka, indexLog(kafka, section), this::learn);
    }

    /** Stores a value and announces it to the processes that follow the section. */
    public static BlobRef put(Kafka kafka, Section section, ContentKey key, byte[] value, Appender through) {
        BlobRef blob = kafka.blobs().putInCache(value, through);
        through.send(indexLog(kafka, section), key.hex(), Messages.encode(blob));
        return blob;
    }

    /** A hit that is next in line for eviction is stored again, through the appender. */
    public Optional<byte[]> get(ContentKey key, Appender through) {
        byte[] entry = index.get(key.hex());
        if (entry == null) {
            return Optional.empty();
        }
        BlobRef blob = Messages.decode(entry, BlobRef.class);
        Optional<byte[]> value = kafka.blobs().get(blob);
        if (value.isEmpty()) {
            index.remove(key.hex(), entry);
        } else if (isAboutToBeEvicted(blob)) {
            remember(key, put(kafka, section, key, value.get(), through));
        }
        return value;
    }

    private void remember(ContentKey key, BlobRef blob) {
        index.put(key.hex(), Messages.encode(blob));
    }

    /** Waits, for a while at most, until everything stored so far can be found. */
    public void catchUp() throws InterruptedException {
        follower.catchUp();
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

    private static Log indexLog(Kafka kafka, Section section) {
        return kafka.log(Topic.CACHE_INDEX, section == Section.OBJECTS ? 0 : 1);
    }

    private void learn(LogEntry entry) {
        if (entry.key().length() + entry.value().length <= MAX_ENTRY_BYTES) {
            remember(new ContentKey(entry.key()), Messages.decode(entry.value(), BlobRef.class));
        }
    }

    @Override
    public void close() {
        follower.close();
    }
}
