package convoy.ops.client;

import convoy.common.cluster.ClusterException;
import convoy.common.cluster.message.JobId;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Lets each step of a wait for a job ride out a time without Kafka. */
final class Outage {
    /** Long enough for a broker's restart. */
    private static final Duration LONGEST = Duration.ofSeconds(60);

    private static final Duration PAUSE = Duration.ofMillis(200);

    private Outage() {}

    /** Repeats the step while it fails in a way that may pass. */
    static <T> T rideOut(JobId job, Supplier<T> step) {
        return rideOut(LONGEST, job, step);
    }

    static <T> T rideOut(Duration longest, JobId job, Supplier<T> step) {
        long start = System.nanoTime();
        while (true) {
            try {
                return step.get();
            } catch (ClusterException e) {
                if (!e.isPassing() || Thread.currentThread().isInterrupted()) {
                    throw e;
                } else if (System.nanoTime() - start > longest.toNanos()) {
                    throw new ClusterException(
                            e.getMessage() + " Job " + job + " is kept; wait for it again later.", e);
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }
}
