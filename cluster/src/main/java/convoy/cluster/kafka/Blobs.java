package convoy.cluster.kafka;

import convoy.common.ContentKey;
import convoy.common.cluster.ClusterException;
import convoy.common.codec.RecordCodec;
import convoy.common.store.BlobRef;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;

/** Stores values of any size as chunks, which the producer compresses. Every read is checked against the hash. */
public final class Blobs {
    /** Leaves room below Kafka's default limit of 1 MiB for data that grows when compressed. */
    private static final int CHUNK_BYTES = 900 << 10;

    private static final int MAX_READERS = 8;

    private final Kafka kafka;
    private final ReaderPool readers;
    private final Semaphore turns = new Semaphore(MAX_READERS, true);

    Blobs(Kafka kafka, ReaderPool readers) {
        this.kafka = kafka;
        this.readers = readers;
    }

    /** Stores a blob that must last as long as a job of this shard does. */
    public BlobRef putForJob(byte[] content, int shard, Appender through) {
        return put(content, ContentKey.of(content), Topic.JOB_BLOBS, shard, through);
    }

    /** Stores a blob that may be evicted. */
    public BlobRef putInCache(byte[] content, Appender through) {
        ContentKey hash = ContentKey.of(content);
        return put(content, hash, Topic.CACHE_BLOBS, Math.floorMod(hash.hex().hashCode(), kafka.shards()), through);
    }

    /** The reference exists only once Kafka has every chunk, so a writer that dies leaves nothing to be found. */
    private BlobRef put(byte[] content, ContentKey hash, Topic topic, int partition, Appender through) {
        List<CompletableFuture<Long>> chunks = new ArrayList<>();
        int from = 0;
        do {
            int to = Math.min(content.length, from + CHUNK_BYTES);
            CompletableFuture<Long> chunk =
                    through.append(kafka.log(topic, partition), hash.hex(), Arrays.copyOfRange(content, from, to));
            chunks.add(chunk);
            from = chunk.isCompletedExceptionally() ? content.length : to;
        } while (from < content.length);
        List<Long> offsets = chunks.stream().map(Appender::await).toList();
        return new BlobRef(hash, content.length, new BlobPosition(topic, partition, offsets).toString());
    }

    /** Returns nothing if the blob is gone or damaged, and throws {@link ClusterException} if Kafka cannot tell. */
    public Optional<byte[]> get(BlobRef reference) {
        Optional<BlobPosition> position = BlobPosition.of(reference)
                .filter(found -> kafka.hasShard(found.partition())
                        && reference.size() >= 0
                        && reference.size()
                                <= Math.min(
                                        RecordCodec.MAX_BYTES,
                                        (long) found.offsets().size() * CHUNK_BYTES));
        if (position.isEmpty()) {
            return Optional.empty();
        }
        turns.acquireUninterruptibly();
        try {
            return readers.lend(reader -> read(reader, position.get(), reference.size())
                            .or(() -> readAgain(reader, position.get(), reference.size())))
                    .filter(content -> ContentKey.of(content).equals(reference.hash()));
        } finally {
            turns.release();
        }
    }

    /** A blob that is missing without having been trimmed may have been sought at a broker that is behind. */
    private Optional<byte[]> readAgain(LogReader reader, BlobPosition position, int size) {
        if (position.first() < kafka.start(kafka.log(position.topic(), position.partition()))) {
            return Optional.empty();
        }
        kafka.leaveDroppedBrokers();
        return read(reader, position, size);
    }

    private Optional<byte[]> read(LogReader reader, BlobPosition position, int size) {
        Log log = kafka.log(position.topic(), position.partition());
        ByteBuffer content = ByteBuffer.allocate(size);
        for (long offset : position.offsets()) {
            Optional<byte[]> chunk = chunkAt(reader, log, offset);
            if (chunk.isEmpty() || chunk.get().length > content.remaining()) {
                return Optional.empty();
            }
            content.put(chunk.get());
        }
        return Optional.of(content.array());
    }

    private Optional<byte[]> chunkAt(LogReader reader, Log log, long offset) {
        reader.follow(Map.of(log, offset));
        long deadline = System.nanoTime() + 2 * Clients.PATIENCE.toNanos();
        while (System.nanoTime() < deadline) {
            List<LogEntry> entries = reader.poll(Duration.ofMillis(300));
            if (!entries.isEmpty()) {
                // A reader that asks for an offset outside the log is put at its start.
                return Optional.of(entries.get(0))
                        .filter(entry -> entry.offset() == offset)
                        .map(LogEntry::value);
            }
            if (reader.position(log) != offset || kafka.end(log) <= offset) {
                return Optional.empty();
            }
        }
        throw ClusterException.passing("Kafka does not deliver " + log + " at offset " + offset, null);
    }

    void close() {
        readers.close();
    }
}
