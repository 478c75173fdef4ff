package convoy.coordinator.service;

import convoy.common.cluster.message.Pool;
import convoy.common.cluster.message.WorkerInfo;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The workers that can take a coordinator's tasks, at one moment.
 *
 * @param pools slots by pool and lane, from the least memory to the most
 * @param hungry the lanes in which a worker has nothing to do
 */
record Fleet(List<WorkerInfo> workers, NavigableMap<Pool, Integer> pools, Set<Pool> hungry, int shards) {
    static Fleet of(List<WorkerInfo> registered, String build, int shards) {
        List<WorkerInfo> workers = registered.stream()
                .filter(worker -> worker.slots() > 0 && worker.pool().build().equals(build))
                .toList();
        NavigableMap<Pool, Integer> pools =
                new TreeMap<>(Comparator.comparingInt(Pool::memoryMiB).thenComparingInt(Pool::lane));
        workers.forEach(worker -> pools.merge(worker.pool(), worker.slots(), Integer::sum));
        Set<Pool> hungry = workers.stream()
                .filter(WorkerInfo::hungry)
                .map(WorkerInfo::pool)
                .collect(Collectors.toSet());
        return new Fleet(workers, pools, hungry, shards);
    }

    int slots() {
        return workers.stream().mapToInt(WorkerInfo::slots).sum();
    }

    int slots(Pool pool) {
        return pool.equals(pools.ceilingKey(pool)) ? pools.getOrDefault(pool, 0) : 0;
    }

    /**
     * How many of a shard's tasks may lie in Kafka untaken, for so many slots. That is enough to keep the slots fed, and
     * it is all that a more urgent task has to wait behind.
     */
    int window(int slots) {
        return Math.max(2, slots / (4 * shards));
    }
}
