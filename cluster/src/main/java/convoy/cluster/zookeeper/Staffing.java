package convoy.cluster.zookeeper;

import convoy.common.cluster.Problem;
import convoy.common.cluster.message.Pool;
import convoy.common.cluster.message.WorkerInfo;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Judges whether the services that ZooKeeper lists can do the work. */
public final class Staffing {
    /** A leader puts this into its jobs' notes when it knows no better reason. */
    public static final Problem IDLE_WORKERS = Problem.stopping(
            "workers are free but take no tasks",
            "read their logs, or run 'convoy cluster doctor' as Kafka's administrator");

    private static final int NAMED_SHARDS = 8;

    private Staffing() {}

    /** {@code leaders} is as from {@link Registry#leaders}. */
    public static List<Problem> ofLeaders(Map<Integer, String> leaders, int shards) {
        List<String> orphans = IntStream.range(0, shards)
                .filter(shard -> !leaders.containsKey(shard))
                .mapToObj(String::valueOf)
                .toList();
        if (orphans.isEmpty()) {
            return List.of();
        }
        String which = orphans.size() > NAMED_SHARDS
                ? orphans.size() + " of the shards"
                : (orphans.size() == 1 ? "shard " : "shards ") + String.join(", ", orphans);
        return List.of(Problem.stopping(
                "no coordinator leads " + which,
                "start 'convoy coordinator' with this ZooKeeper and namespace, or read the logs of those that run"));
    }

    /** Whether each leader has workers of its build. Any worker will do where no leader tells its build. */
    public static List<Problem> ofBuilds(List<WorkerInfo> workers, Map<Integer, String> leaders) {
        if (workers.isEmpty()) {
            return List.of(Problem.stopping(
                    "no worker is running", "start 'convoy worker' with this ZooKeeper and namespace"));
        }
        return leaders.values().stream()
                .filter(build -> !build.isEmpty())
                .distinct()
                .sorted()
                .flatMap(build -> ofWorkers(workers, build).stream())
                .toList();
    }

    /** Whether any of the workers can take the tasks of a coordinator of this build. */
    public static List<Problem> ofWorkers(List<WorkerInfo> workers, String build) {
        if (workers.stream()
                .anyMatch(worker -> worker.slots() > 0 && worker.pool().build().equals(build))) {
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
