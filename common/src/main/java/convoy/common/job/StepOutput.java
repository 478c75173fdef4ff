package convoy.common.job;

import convoy.common.ContentKey;
import convoy.common.codec.CodecException;
import convoy.common.store.Cache;
import java.util.List;
import java.util.Optional;

/** What a step of the compiler produced, as it is cached: with its messages, so that a hit repeats them. */
public record StepOutput(byte[] content, List<Diagnostic> diagnostics) {
    public static Optional<StepOutput> find(Cache cache, ContentKey key) {
        try {
            return cache.get(key).map(entry -> JobCodec.decode(entry, StepOutput.class));
        } catch (CodecException damaged) {
            return Optional.empty();
        }
    }

    public StepOutput store(Cache cache, ContentKey key) {
        cache.put(key, JobCodec.encode(this));
        return this;
    }
}
