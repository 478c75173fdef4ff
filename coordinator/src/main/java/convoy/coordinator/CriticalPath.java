package convoy.coordinator;

import java.util.function.DoubleSupplier;

/**
 * The clock of a job that has a worker free for every task and a network without delay. It runs while the coordinator
 * computes, and jumps ahead when that waits for a task. It goes by processor time, so other load does not move it.
 */
final class CriticalPath {
    private final DoubleSupplier coordinatorSeconds;
    private final double start;
    private double waited;

    CriticalPath(DoubleSupplier coordinatorSeconds) {
        this.coordinatorSeconds = coordinatorSeconds;
        start = coordinatorSeconds.getAsDouble();
    }

    double now() {
        return coordinatorSeconds.getAsDouble() - start + waited;
    }

    /** The coordinator goes on only once a task has ended that went out at a time of this clock. */
    void waitFor(double submittedAt, double taskSeconds) {
        waited += Math.max(0, submittedAt + taskSeconds - now());
    }
}
