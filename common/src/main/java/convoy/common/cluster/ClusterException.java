package convoy.common.cluster;

import convoy.common.ConvoyException;

/** Kafka or ZooKeeper could not be reached, or refused us. It says nothing about the job at hand. */
public final class ClusterException extends ConvoyException {
    private static final long serialVersionUID = 1;

    public ClusterException(String message) {
        super(message);
    }

    public ClusterException(String message, Throwable cause) {
        super(message, cause);
    }
}
