package convoy.common.cluster;

import convoy.common.ConvoyException;
import org.jspecify.annotations.Nullable;

/** Kafka or ZooKeeper could not be reached, or refused us. It says nothing about the job at hand. */
public final class ClusterException extends ConvoyException {
    private static final long serialVersionUID = 1;

    private boolean passing;

    /** For a failure that may end by itself, such as a server that does not answer. */
    public static ClusterException passing(String message, @Nullable Throwable cause) {
        ClusterException failure = new ClusterException(message);
        failure.initCause(cause);
        failure.passing = true;
        return failure;
    }

    public ClusterException(String message) {
        super(message);
    }

    public ClusterException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Whether trying again later may help. It does not for a refused login. */
    public boolean isPassing() {
        return passing;
    }
}
