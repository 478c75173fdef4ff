package convoy.ops.dashboard;

/** A job's state as the page shows it. */
enum JobState {
    /** A coordinator is linking it, or a worker has one of its tasks. */
    RUNNING,
    /** It is queued, or it is linked and no worker has any of its tasks. */
    WAITING,
    SUCCEEDED,
    FAILED,
    CANCELLED
}
