package convoy.common.cluster.message;

import convoy.common.store.BlobRef;
import org.jspecify.annotations.Nullable;

/** A worker's message to the leader that published an attempt. */
public sealed interface Report {
    Attempt attempt();

    /** Sent before the work begins, and then repeated as a sign of life. */
    record Running(Attempt attempt, String worker) implements Report {}

    /** The compiler gave its answer, which may be an error. {@code parcel} names an encoded {@link Parcel}, and a small one is also enclosed. */
    record Finished(Attempt attempt, BlobRef parcel, byte @Nullable [] enclosed) implements Report {}

    /** The task took its compiler down. */
    record Crashed(Attempt attempt, String reason) implements Report {}

    /** The worker gave up through no fault of the task. */
    record Abandoned(Attempt attempt, String reason) implements Report {}
}
