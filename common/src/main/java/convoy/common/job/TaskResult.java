package convoy.common.job;

import convoy.common.ContentKey;
import convoy.common.store.BlobRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a task ended.
 *
 * @param object an encoded object file, or null if the diagnostics hold an error
 * @param cached whether the object came from a cache
 */
public record TaskResult(
        ContentKey key, @Nullable BlobRef object, List<Diagnostic> diagnostics, boolean cached, double cpuSeconds) {}
