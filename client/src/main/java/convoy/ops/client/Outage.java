package convoy.ops.client;

import convoy.common.cluster.ClusterException;
import convoy.common.cluster.message.JobId;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Lets a client's questions ride out a time without Kafka, or without one of its brokers. */
public final class Outage {
    /** Long enough for a broker's restart. */
    private static final Duration LONGEST = Duration.ofSeconds(60);

    /** By default Kafka takes 9 s to drop a silent broker, which is nearly all the time that one question has. */
    private static final Duration FAILOVER = Duration.ofSeconds(30);

    private static final Duration PAUSE = Duration.ofMillis(200);

    private Outage() {}

    /** Repeats the step while it fails in a way that may pass, for about as long as a broker takes to restart. */
    public static <T> T rideOut(Supplier<T> step) {
        return repeat(LONGEST, () -> true, step, e -> e);
    }

    /** Likewise, for a step in the wait for a job. */
    static <T> T rideOut(JobId job, Supplier<T> step) {
        return rideOut(LONGEST, job, step);
    }

    static <T> T rideOut(Duration longest, JobId job, Supplier<T> step) {
        return repeat(
                longest,
                () -> true,
                step,
                e -> new ClusterException(e.getMessage() + " Job " + job + " is kept; wait for it again later.", e));
    }

    /** For a caller who should hear of an outage soon: repeats the step only while another broker may take over. */
    static <T> T awaitFailover(BooleanSupplier possible, Supplier<T> step) {
        return repeat(FAILOVER, possible, step, e -> e);
    }

    private static <T> T repeat(
            Duration longest, BooleanSupplier hopeful, Supplier<T> step, UnaryOperator<ClusterException> givingUp) {
        long start = System.nanoTime();
        while (true) {
            try {
                return step.get();
            } catch (ClusterException e) {
                if (!e.isPassing() || Thread.currentThread().isInterrupted()) {
                    throw e;
                } else if (System.nanoTime() - start > longest.toNanos() || !hopeful.getAsBoolean()) {
                    throw givingUp.apply(e);
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }
}
