package convoy.common.store;

import java.util.Optional;

/** Holds the large values that messages refer to. Implementations are thread-safe. */
public interface BlobStore {
    BlobRef put(byte[] content);

    /** Returns nothing if the blob is lost or does not match its hash. */
    Optional<byte[]> get(BlobRef reference);
}
