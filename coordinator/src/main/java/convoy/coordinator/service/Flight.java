package convoy.coordinator.service;

import convoy.common.cluster.message.Attempt;
import org.jspecify.annotations.Nullable;

/** An attempt that has been published and has not ended. Times are in milliseconds. */
final class Flight {
    final Attempt attempt;

    /** Null until a worker has taken it. */
    @Nullable
    String worker;

    /** When it was published or, later, taken. */
    long since;

    long heardAt;

    /** When somebody last wanted it. */
    long wantedAt;

    /** Whether it is the copy of a straggler. */
    boolean hedge;

    Flight(Attempt attempt, long now) {
        this.attempt = attempt;
        since = now;
        heardAt = now;
        wantedAt = now;
    }

    boolean isTaken() {
        return worker != null;
    }
}
