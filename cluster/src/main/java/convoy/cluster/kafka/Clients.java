package convoy.cluster.kafka;

import convoy.common.cluster.ClusterException;
import convoy.common.cluster.Endpoint;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Makes Kafka's clients with our settings, and puts their failures in plain words. */
final class Clients {
    /** How long a question to Kafka may take. */
    static final Duration PATIENCE = Duration.ofSeconds(10);

    @FunctionalInterface
    interface Call<T> {
        T run() throws ExecutionException, InterruptedException;
    }

    /** How long one broker gets to say which others are alive. */
    private static final int CENSUS_MILLIS = 2500;

    private final Endpoint endpoint;
    private final AtomicInteger generation = new AtomicInteger();
    private volatile String servers;

    Clients(Endpoint endpoint) {
        this.endpoint = endpoint;
        servers = endpoint.servers();
        Preloading.tables();
    }

    /** Grows when a broker has been dropped. Readers of an earlier generation may be stuck there, and must be replaced. */
    int generation() {
        return generation.get();
    }

    /** Watches over the brokers that are alive now. */
    BrokerWatch watch(Admin admin) {
        return new BrokerWatch(endpoint.servers(), liveBrokers(admin), this::askForLiveBrokers, this::reconnect);
    }

    void reconnect(String liveServers) {
        servers = liveServers;
        generation.incrementAndGet();
    }

    /** Finds out in a fraction of {@link #PATIENCE}. */
    boolean anyBrokerAnswers() {
        try {
            return !askForLiveBrokers(servers).isEmpty();
        } catch (ClusterException e) {
            return false;
        }
    }

    /** With a new client, since an old one asks whichever broker it is connected to. */
    private List<String> askForLiveBrokers(String asked) {
        Admin admin = create(() -> Admin.create(settings(Map.of(
                "bootstrap.servers", asked,
                "request.timeout.ms", CENSUS_MILLIS,
                "default.api.timeout.ms", CENSUS_MILLIS))));
        try {
            return liveBrokers(admin);
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    List<String> liveBrokers(Admin admin) {
        return call(
                "list the brokers",
                () -> admin.describeCluster().nodes().get().stream()
                        .map(broker -> Utils.formatAddress(broker.host(), broker.port()))
                        .sorted()
                        .toList());
    }

    Admin admin() {
        // When one broker of several hangs, this leaves time to ask the others before our patience is up.
        return create(() -> Admin.create(
                settings(Map.of("request.timeout.ms", UserSettings.adminRequestMillis(endpoint.settings(), 2500, (int)
                        PATIENCE.toMillis())))));
    }

    Producer<String, byte[]> producer(Map<String, Object> extra) {
        Map<String, Object> required = new HashMap<>(Map.of(
                "acks",
                "all",
                "enable.idempotence",
                true,
                "linger.ms",
                0,
                "compression.type",
                "zstd",
                "max.block.ms",
                30_000,
                "delivery.timeout.ms",
                45_000));
        required.putAll(extra);
        return create(() -> new KafkaProducer<>(settings(required), new StringSerializer(), new ByteArraySerializer()));
    }

    KafkaConsumer<String, byte[]> consumer(Map<String, Object> extra) {
        Map<String, Object> required = new HashMap<>(extra);
        required.putAll(Map.of("enable.auto.commit", false, "allow.auto.create.topics", false));
        return create(
                () -> new KafkaConsumer<>(settings(required), new StringDeserializer(), new ByteArrayDeserializer()));
    }

    KafkaShareConsumer<String, byte[]> shareConsumer(Map<String, Object> extra) {
        return create(
                () -> new KafkaShareConsumer<>(settings(extra), new StringDeserializer(), new ByteArrayDeserializer()));
    }

    /** The user's settings override our timeouts, but not what the protocol relies on. */
    private Map<String, Object> settings(Map<String, Object> required) {
        Map<String, Object> defaults = Map.of(
                "request.timeout.ms",
                5_000,
                "default.api.timeout.ms",
                (int) PATIENCE.toMillis(),
                "socket.connection.setup.timeout.ms",
                5_000,
                "retry.backoff.ms",
                20,
                "metric.reporters",
                "",
                "enable.metrics.push",
                false);
        Map<String, Object> settings = UserSettings.merge(defaults, endpoint.settings(), required);
        settings.put("bootstrap.servers", servers);
        return settings;
    }

    private <T> T create(Supplier<T> constructor) {
        try {
            return constructor.get();
        } catch (KafkaException | IllegalArgumentException e) {
            // The cause stays behind, because it may quote the settings.
            throw new ClusterException("cannot connect to Kafka at " + endpoint + ": " + rootMessage(e));
        }
    }

    CompletableFuture<Long> append(Producer<String, byte[]> producer, Log log, String key, byte @Nullable [] value) {
        CompletableFuture<Long> offset = new CompletableFuture<>();
        try {
            var unused = producer.send(
                    new ProducerRecord<>(
                            log.topic(), log.partition() == Log.BY_KEY ? null : log.partition(), key, value),
                    (written, failure) -> {
                        if (failure == null) {
                            offset.complete(written.offset());
                        } else {
                            offset.completeExceptionally(explain("write to " + log, failure));
                        }
                    });
        } catch (KafkaException | IllegalStateException e) {
            offset.completeExceptionally(explain("write to " + log, e));
        }
        return offset;
    }

    <T> T call(String action, Call<T> call) {
        int began = generation();
        try {
            return call.run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw explain(action, e);
        } catch (ExecutionException | KafkaException | IllegalStateException e) {
            // A question of several steps meets a closed client if that was replaced in between.
            if (generation() != began && e.getCause() instanceof IllegalStateException) {
                throw ClusterException.passing(
                        "Kafka at " + endpoint + ": cannot " + action + " now: a broker has just been dropped", e);
            }
            throw explain(action, e);
        }
    }

    void run(String action, Runnable call) {
        call(action, () -> {
            call.run();
            return true;
        });
    }

    ClusterException explain(String action, Throwable failure) {
        String kafka = "Kafka at " + endpoint;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SslAuthenticationException) {
                return new ClusterException(
                        "the TLS handshake with " + kafka + " failed; one side does not trust the other's certificate: "
                                + rootMessage(cause),
                        failure);
            } else if (cause instanceof AuthenticationException) {
                return new ClusterException(kafka + " refused the login: " + rootMessage(cause), failure);
            } else if (cause instanceof AuthorizationException) {
                return new ClusterException(
                        kafka + " does not allow this user to " + action + ": " + rootMessage(cause), failure);
            } else if (cause instanceof org.apache.kafka.common.errors.TimeoutException) {
                return ClusterException.passing(
                        "cannot reach " + kafka + " to " + action
                                + ": no answer in time. Is the broker running, and does it need TLS or SASL settings?",
                        failure);
            } else if (cause instanceof RetriableException) {
                return ClusterException.passing(kafka + ": cannot " + action + " now: " + rootMessage(cause), failure);
            }
        }
        return new ClusterException(kafka + ": cannot " + action + ": " + rootMessage(failure), failure);
    }

    private String rootMessage(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause != null
                ? rootMessage(cause)
                : endpoint.withoutSecrets(Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
    }
}
