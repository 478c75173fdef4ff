package convoy.common.store;

import convoy.common.ContentKey;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Holds the blobs of jobs that run in this process. */
public final class MemoryBlobStore implements BlobStore {
    private final Map<ContentKey, byte[]> blobs = new ConcurrentHashMap<>();

    @Override
    public BlobRef put(byte[] content) {
        ContentKey hash = ContentKey.of(content);
        blobs.put(hash, content);
        return new BlobRef(hash, content.length, "");
    }

    @Override
    public Optional<byte[]> get(BlobRef reference) {
        return Optional.ofNullable(blobs.get(reference.hash()));
    }
}
