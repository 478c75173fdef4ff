package convoy.worker.service;

import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * Whether a worker would start a task at once. A leader sees only its own tasks, so this is how it learns which lane has
 * room for those that wait in another. For the thread that takes tasks.
 */
final class Hunger {
    /** Every coordinator hears of a change to a worker's entry, so changes are at least this far apart. */
    private static final Duration NEWS_INTERVAL = Duration.ofMillis(500);

    private final LongSupplier nanoClock;
    private boolean hungry;
    private boolean told;
    private long toldAt;

    Hunger(LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
        toldAt = nanoClock.getAsLong();
    }

    /** A worker that Kafka does not serve is not hungry, or its lane would draw tasks away from those that work. */
    void polled(boolean hasFreeSlot, boolean wasOffered, Duration unanswered) {
        if (!hasFreeSlot || unanswered.compareTo(Starvation.SUSPICIOUS) > 0) {
            hungry = false;
        } else if (!wasOffered && unanswered.isZero()) {
            hungry = true;
        }
    }

    /** Passes on a change, if one is due. The registry returns whether it has taken it. */
    void tell(Predicate<Boolean> registry) {
        long now = nanoClock.getAsLong();
        if (hungry != told && now - toldAt > NEWS_INTERVAL.toNanos() && registry.test(hungry)) {
            told = hungry;
            toldAt = now;
        }
    }
}
