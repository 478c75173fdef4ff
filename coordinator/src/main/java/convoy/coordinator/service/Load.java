package convoy.coordinator.service;

import convoy.common.cluster.message.Pool;
import convoy.common.cluster.message.WorkerInfo;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** Counts a shard's flights by pool, worker and share. */
final class Load {
    private final Map<Pool, Integer> running = new HashMap<>();
    private final Map<Pool, Integer> untaken = new HashMap<>();
    private final Map<String, Integer> byWorker = new HashMap<>();
    private final Map<Share, Integer> byShare = new HashMap<>();

    Load(Collection<Demand> demands) {
        demands.forEach(demand -> demand.flights.forEach(flight -> add(demand, flight)));
    }

    void add(Demand demand, Flight flight) {
        (flight.isTaken() ? running : untaken).merge(flight.attempt.pool(), 1, Integer::sum);
        if (flight.worker != null) {
            byWorker.merge(flight.worker, 1, Integer::sum);
        }
        if (!demand.claims.isEmpty()) {
            byShare.merge(Share.of(demand.best().job()), 1, Integer::sum);
        }
    }

    int running(Pool pool) {
        return running.getOrDefault(pool, 0);
    }

    int untaken(Pool pool) {
        return untaken.getOrDefault(pool, 0);
    }

    int of(Share share) {
        return byShare.getOrDefault(share, 0);
    }

    boolean hasIdleSlot(WorkerInfo worker) {
        return byWorker.getOrDefault(worker.id(), 0) < worker.slots();
    }
}
