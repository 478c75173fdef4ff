package convoy.common.store;

import convoy.common.ContentKey;
import java.util.Optional;

/** Remembers values that can be computed again. Implementations are thread-safe and may forget anything. */
public interface Cache {
    Cache NONE = new Cache() {
        @Override
        public Optional<byte[]> get(ContentKey key) {
            return Optional.empty();
        }

        @Override
        public void put(ContentKey key, byte[] value) {}
    };

    /** Returns nothing if the entry is missing or damaged. */
    Optional<byte[]> get(ContentKey key);

    /** A failure to store is not an error. */
    void put(ContentKey key, byte[] value);
}
