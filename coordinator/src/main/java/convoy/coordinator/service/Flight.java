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

    Flight(Attempt attempt, long now) {
        this.attempt = attempt;
        since = now;
        heardAt = now;
    }

    boolean isTaken() {
        return worker != null;
    }
}
