package convoy.coordinator.service;

import convoy.common.cluster.message.Pool;
import convoy.common.cluster.message.WorkerInfo;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The workers that can take a coordinator's tasks, at one moment.
 *
 * @param pools slots by pool, from the least memory to the most
 */
record Fleet(List<WorkerInfo> workers, NavigableMap<Pool, Integer> pools, int shards) {
    static Fleet of(List<WorkerInfo> registered, String build, int shards) {
        List<WorkerInfo> workers = registered.stream()
                .filter(worker -> worker.slots() > 0 && worker.pool().build().equals(build))
                .toList();
        NavigableMap<Pool, Integer> pools = new TreeMap<>(Comparator.comparingInt(Pool::memoryMiB));
        workers.forEach(worker -> pools.merge(worker.pool(), worker.slots(), Integer::sum));
        return new Fleet(workers, pools, shards);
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
