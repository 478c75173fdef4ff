package convoy.coordinator.service;

import convoy.common.cluster.Limits;
import java.time.Duration;

/**
 * What an operator may choose for a coordinator.
 *
 * @param build only workers of this build get its tasks
 * @param retention how long an ended job's status and result can be fetched
 */
public record CoordinatorSettings(String build, Limits limits, Duration retention, Deadlines deadlines) {
    public static CoordinatorSettings of(String build) {
        return new CoordinatorSettings(build, Limits.DEFAULT, Duration.ofDays(1), Deadlines.DEFAULT);
    }

    public CoordinatorSettings withRetention(Duration kept) {
        return new CoordinatorSettings(build, limits, kept, deadlines);
    }
}
