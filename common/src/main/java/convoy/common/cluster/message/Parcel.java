package convoy.common.cluster.message;

import java.util.List;

/**
 * A task's result together with the blobs that it names, so that it is stored, checked and evicted as one.
 *
 * @param result an encoded {@code TaskResult}
 */
public record Parcel(byte[] result, List<byte[]> blobs) {}
