package convoy.ops.testing;

import convoy.common.ConvoyException;
import convoy.common.cluster.Endpoint;
import convoy.ops.embedded.Loopback;
import java.util.stream.IntStream;

/** Where a campaign's own Kafka and ZooKeeper listen. */
public record Address(Endpoint kafka, Endpoint zooKeeper) {
    private static final int BLOCK = 10;

    /**
     * Below the range from which the system gives ports to clients, and apart from the other forks of the test run, so that
     * a restart finds its ports free.
     */
    private static int next = 20_000
            + Integer.getInteger("convoy.fork", 0) % 3 * 4000
            + (int) (ProcessHandle.current().pid() % 100) * BLOCK;

    /** For {@code cluster up}. */
    public static Address unused() {
        int port = freeBlock();
        return new Address(Endpoint.of(Loopback.address(port)), Endpoint.of(Loopback.address(port + 1)));
    }

    /** The first of ten free ports in a row. */
    public static synchronized int freeBlock() {
        while (true) {
            int first = next;
            next += BLOCK;
            try {
                IntStream.range(first, next).forEach(Loopback::requireFree);
                return first;
            } catch (ConvoyException taken) {
                Lab.require(next < 32_000, "no ports are free");
            }
        }
    }

    public int port() {
        return Integer.parseInt(kafka.servers().substring(kafka.servers().lastIndexOf(':') + 1));
    }

    public Address in(String namespace) {
        return new Address(kafka.withNamespace(namespace), zooKeeper.withNamespace(namespace));
    }
}
