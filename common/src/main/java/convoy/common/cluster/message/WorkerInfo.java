package convoy.common.cluster.message;

/**
 * A live worker's entry in the registry.
 *
 * @param hungry whether it has a free slot and has found its queue empty
 */
public record WorkerInfo(String id, Pool pool, int slots, boolean hungry) {
    public WorkerInfo(String id, Pool pool, int slots) {
        this(id, pool, slots, false);
    }
}
