package convoy.worker.service;

import convoy.common.cluster.message.Pool;
import java.time.Duration;

/**
 * What an operator may choose for a worker.
 *
 * @param slots how many tasks run at once
 * @param taskTimeout a task that takes longer counts as crashed
 * @param heartbeat how often the leader hears that a task is still running
 */
public record WorkerSettings(Pool pool, int slots, Duration taskTimeout, Duration heartbeat) {
    public static final int DEFAULT_MEMORY_MIB = 2048;

    public WorkerSettings(Pool pool, int slots, Duration taskTimeout) {
        this(pool, slots, taskTimeout, Duration.ofSeconds(2));
    }

    public static WorkerSettings of(String build, int slots) {
        return new WorkerSettings(new Pool(build, DEFAULT_MEMORY_MIB), slots, Duration.ofHours(1));
    }
}
