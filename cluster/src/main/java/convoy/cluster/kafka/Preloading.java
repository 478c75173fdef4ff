package convoy.cluster.kafka;

import convoy.common.cluster.ClusterException;
import convoy.common.cluster.Endpoint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** Kafka's clients load two thousand classes before their first request, which is most of a short command's time. */
public final class Preloading {
    private Preloading() {}

    /**
     * Builds the tables that every client needs. A new process can run this beside its own start-up. Clients wait for
     * it, because two threads that initialize the same classes in different orders can block each other for good.
     */
    public static synchronized void tables() {
        ApiKeys.values();
        Errors.values();
        AdminClientConfig.configNames();
        ProducerConfig.configNames();
        ConsumerConfig.configNames();
    }

    /** Takes each kind of client as far as it gets without a broker, so that Java can record its classes. */
    public static void rehearse() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            Endpoint endpoint = new Endpoint(
                    silent.getInetAddress().getHostAddress() + ":" + silent.getLocalPort(),
                    Endpoint.DEFAULT_NAMESPACE,
                    Map.of("request.timeout.ms", "100", "default.api.timeout.ms", "100"));
            Clients clients = new Clients(endpoint);
            clients.producer(Map.of()).close(Duration.ZERO);
            try (LogReader reader = new LogReader(clients, LogReader.Mode.COMMITTED)) {
                reader.follow(Map.of(new Log("none", 0), 0L));
                reader.poll(Duration.ofMillis(50));
            }
            Kafka.connect(endpoint).close();
        } catch (ClusterException expected) {
            // Nobody answers.
        }
    }
}
