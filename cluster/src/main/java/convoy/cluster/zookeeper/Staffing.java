package convoy.cluster.zookeeper;

import convoy.common.cluster.Problem;
import convoy.common.cluster.message.Pool;
import convoy.common.cluster.message.WorkerInfo;
import java.util.List;
import java.util.stream.Collectors;

/** Judges whether the services that ZooKeeper lists can do the work. */
public final class Staffing {
    private Staffing() {}

    /** Whether any of the workers can take the tasks of a coordinator of this build. */
    public static List<Problem> ofWorkers(List<WorkerInfo> workers, String build) {
        if (workers.stream().anyMatch(worker -> worker.pool().build().equals(build))) {
            return List.of();
        }
        String others = workers.stream()
                .map(worker -> Pool.abbreviate(worker.pool().build()))
                .distinct()
                .sorted()
                .collect(Collectors.joining(", "));
        return List.of(Problem.stopping(
                "no worker of build " + Pool.abbreviate(build) + " is running"
                        + (others.isEmpty() ? "" : ", only of " + others),
                "start 'convoy worker' from the same release as the coordinators"));
    }
}
