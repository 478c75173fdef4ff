package convoy.cluster.kafka;

import convoy.common.ContentKey;
import convoy.common.cluster.message.CacheEntry;
import convoy.common.cluster.message.Messages;
import convoy.common.store.BlobRef;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A coordinator's copy of the index of the {@link SharedCache}. Workers have none: a task names what may help with it. */
public final class CacheIndex implements AutoCloseable {
    /** A family has a member for each kind of machine and set of options. Every one of them lengthens a task's message. */
    private static final int MAX_FAMILY = 8;

    private static final int MAX_ENTRY_BYTES = 4096;

    /** An entry takes about 300 bytes, so each section may fill a tenth of the heap. */
    private static final long MAX_ENTRIES = Runtime.getRuntime().maxMemory() / 3000;

    private final SharedCache cache;
    private final List<Follower> followers;

    /** Entries stay encoded, which takes a third of the memory. */
    private final Map<String, byte[]> objects = leastRecentlyUsed(MAX_ENTRIES);

    /** By family, the newest first. Most families have one member or two. */
    private final Map<String, List<byte[]>> intermediates = leastRecentlyUsed(MAX_ENTRIES / 2);

    public CacheIndex(Kafka kafka) {
        cache = new SharedCache(kafka);
        followers = List.of(
                Follower.eager(kafka, SharedCache.indexLog(kafka, SharedCache.Section.OBJECTS), this::learnObject),
                Follower.eager(
                        kafka,
                        SharedCache.indexLog(kafka, SharedCache.Section.INTERMEDIATES),
                        this::learnIntermediate));
    }

    private static <V> Map<String, V> leastRecentlyUsed(long limit) {
        return Collections.synchronizedMap(new LinkedHashMap<>(16, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<String, V> eldest) {
                return size() > limit;
            }
        });
    }

    /** The parcel of a task. If it is next in line for eviction it is stored again, through the appender. */
    public Optional<byte[]> object(ContentKey key, Appender through) {
        byte[] known = objects.get(key.hex());
        if (known == null) {
            return Optional.empty();
        }
        Optional<byte[]> value = cache.get(
                SharedCache.Section.OBJECTS,
                new CacheEntry(key, Messages.decode(known, BlobRef.class)),
                through,
                moved -> objects.put(key.hex(), Messages.encode(moved)));
        if (value.isEmpty()) {
            objects.remove(key.hex(), known);
        }
        return value;
    }

    /** The latest of what workers have {@linkplain ContentKey#derivedFrom derived from} the subjects. Does no I/O. */
    public List<CacheEntry> derivedFrom(List<ContentKey> subjects) {
        return subjects.stream()
                .flatMap(subject -> intermediates.getOrDefault(subject.family(), List.of()).stream())
                .map(entry -> Messages.decode(entry, CacheEntry.class))
                .toList();
    }

    /** Waits, for a while at most, until everything stored so far can be found. */
    public void catchUp() throws InterruptedException {
        for (Follower follower : followers) {
            follower.catchUp();
        }
    }

    private static Optional<CacheEntry> parse(LogEntry entry) {
        return entry.key().length() + entry.value().length <= MAX_ENTRY_BYTES
                ? Optional.of(
                        new CacheEntry(new ContentKey(entry.key()), Messages.decode(entry.value(), BlobRef.class)))
                : Optional.empty();
    }

    private void learnObject(LogEntry record) {
        parse(record).ifPresent(entry -> objects.put(record.key(), record.value()));
    }

    private void learnIntermediate(LogEntry record) {
        parse(record).ifPresent(entry -> {
            List<byte[]> family = new ArrayList<>(List.of(Messages.encode(entry)));
            intermediates.getOrDefault(entry.key().family(), List.of()).stream()
                    .filter(older ->
                            !Messages.decode(older, CacheEntry.class).key().equals(entry.key()))
                    .limit(MAX_FAMILY - 1)
                    .forEach(family::add);
            intermediates.put(entry.key().family(), List.copyOf(family));
        });
    }

    @Override
    public void close() {
        followers.forEach(Follower::close);
    }
}
