package convoy.coordinator.service;

import java.time.Duration;

/**
 * How long a leader waits for things.
 *
 * @param pickUp for a free worker to take a task, before the task is published again
 * @param silence for a sign of life from a worker with a task, before the worker counts as lost
 * @param hedge at least, for a running task, before an idle worker gets a copy
 * @param upload for a client to follow its blobs with a submission, before the blobs may be trimmed
 * @param housekeeping between two rounds of expiring jobs and trimming topics
 */
public record Deadlines(Duration pickUp, Duration silence, Duration hedge, Duration upload, Duration housekeeping) {
    public static final Deadlines DEFAULT = new Deadlines(
            Duration.ofSeconds(8),
            Duration.ofSeconds(8),
            Duration.ofSeconds(10),
            Duration.ofHours(1),
            Duration.ofSeconds(30));
}
