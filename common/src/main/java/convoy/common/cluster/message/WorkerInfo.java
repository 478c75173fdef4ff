package convoy.common.cluster.message;

/** A live worker's entry in the registry.  */
public record WorkerInfo(String id, Pool pool, int slots) {}
