package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.cluster.Closing;
import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.TopicLayout;
import convoy.common.cluster.Limits;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.Pool;
import convoy.common.store.Cache;
import convoy.coordinator.service.CoordinatorSettings;
import convoy.coordinator.service.Deadlines;
import convoy.ops.client.ConvoyClient;
import convoy.ops.client.Submission;
import convoy.ops.dashboard.AccessControl;
import convoy.ops.embedded.EmbeddedBroker;
import convoy.ops.embedded.EmbeddedZooKeeper;
import convoy.ops.embedded.Loopback;
import convoy.ops.service.Monitor;
import convoy.ops.service.Services;
import convoy.ops.testing.Address;
import convoy.ops.testing.SimpleSteps;
import convoy.worker.service.WorkerSettings;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.FeatureUpdate;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Faults of Kafka as a whole, which the shared servers cannot have. Brokers are slow to start, so it is one story. */
@Timeout(180)
class ClusterDoctorTest {
    private static final String SETTING = "share.coordinator.state.topic.replication.factor";
    private static final Duration LONG = Duration.ofHours(1);

    @TempDir
    Path directory;

    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private final Address cluster = Address.unused();
    private final HttpClient http = HttpClient.newHttpClient();

    @AfterEach
    void stopEverything() {
        Closing.all(parts);
    }

    @Test
    void eachFaultIsNamedUntilItsRemedyIsApplied() throws Exception {
        own(new EmbeddedZooKeeper(directory.resolve("zookeeper"), cluster.port() + 1));
        own(broker(1, cluster.port(), Map.of()));
        Admin admin =
                own(Admin.create(Map.of("bootstrap.servers", cluster.kafka().servers())));
        ConvoyClient client = own(ConvoyClient.connect(cluster.kafka()));
        Services coordinator = serve(3);
        Deadlines hasty = new Deadlines(Duration.ofMillis(300), LONG, LONG, LONG, LONG);
        coordinator.addCoordinator(
                SimpleSteps::link, new CoordinatorSettings(SimpleSteps.BUILD, Limits.DEFAULT, LONG, hasty));
        Services worker = serve(4);
        worker.addWorker(
                Cache.NONE,
                cache -> SimpleSteps::compile,
                new WorkerSettings(new Pool(SimpleSteps.BUILD, 64), 1, LONG, Duration.ofMillis(100)));
        JobId job = client.submit(SimpleSteps.job("a"), Submission.named("stuck"));

        // Too few brokers for the share groups' state.
        String cause = SETTING + " is 2, but 1 broker is running";
        eventually(() -> get(4, "ready"), "503 not ready", cause, SETTING + "=1");
        eventually(() -> get(3, "ready"), "503 not ready", cause);
        eventually(() -> get(3, "api/overview"), cause);
        eventually(() -> client.status(job).note(), cause);
        Invocation status = Invocation.of("status", "--cluster", cluster.kafka(), "--json", job);
        assertThat(status.errors()).contains("convoy: warning: Kafka cannot create", cause);
        assertThat(status.output()).contains("\"remedy\" : \"start more brokers");
        assertThat(doctor()).startsWith("1 brokers: 1 problem").contains(cause, "probe job: not sent");

        // A second broker mends that, but the topics were made for one.
        EmbeddedBroker second = broker(
                2,
                cluster.port() + 5,
                Map.of(
                        "process.roles", "broker",
                        "listeners", "CLIENT://" + Loopback.address(cluster.port() + 5),
                        "controlled.shutdown.enable", "true"));
        own(second);
        assertThat(SimpleSteps.text(client.await(job).program())).isEqualTo("A");
        eventually(() -> get(4, "ready"), "200 ready");
        assertThat(doctor()).startsWith("1 ").contains("run 'convoy cluster init --replicas 2'", "probe job: ok");
        assertThat(init(3).errors()).contains("3 replicas need as many running brokers, and there are 2");
        init(2).succeeded();
        assertThat(init(1).errors()).contains("the topics have 2 replicas");
        assertThat(doctor()).contains("fewer are kept of Kafka's own").doesNotContain("cluster init");

        // A broker that is down at the first contact still gets its replicas.
        parts.remove(second);
        second.close();
        eventually(this::doctor, "in sync", "have room on their disks: 2");
        own(Kafka.connect(cluster.in("late").kafka(), TopicLayout.DEFAULT));
        assertThat(admin.describeTopics(List.of("late.jobs"))
                        .allTopicNames()
                        .get()
                        .get("late.jobs")
                        .partitions()
                        .get(0)
                        .replicas())
                .hasSize(2);

        admin.updateFeatures(
                        Map.of("share.version", new FeatureUpdate((short) 0, FeatureUpdate.UpgradeType.SAFE_DOWNGRADE)))
                .all()
                .get();
        eventually(this::doctor, "share groups are switched off", "--feature share.version=1");
        assertThat(Invocation.of("status", "--cluster", cluster.kafka()).errors())
                .contains("share.version=0");
        eventually(() -> get(4, "ready"), "503 not ready", "share.version=0");
    }

    private EmbeddedBroker broker(int id, int port, Map<String, String> particular) {
        Map<String, String> settings = new HashMap<>(particular);
        settings.putAll(Map.of(
                "node.id",
                "" + id,
                SETTING,
                "2",
                "broker.session.timeout.ms",
                "600000",
                "broker.heartbeat.interval.ms",
                "200"));
        return new EmbeddedBroker(directory.resolve("kafka" + id), port, cluster.port() + 2, settings);
    }

    /** With its pages so many ports after Kafka's. */
    private Services serve(int offset) {
        PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        Services services = own(new Services(cluster.kafka(), cluster.zooKeeper(), meters));
        own(new Monitor(Loopback.socket(cluster.port() + offset), meters, services::obstacles))
                .serveRest(own(services.dashboard(AccessControl.of(Loopback.socket(cluster.port() + offset), null))));
        return services;
    }

    /** The exit status, and then the output. */
    private String doctor() {
        Invocation doctor =
                Invocation.of("cluster", "doctor", "--cluster", cluster.kafka(), "--zookeeper", cluster.zooKeeper());
        return doctor.status() + " " + doctor.output();
    }

    private Invocation init(int replicas) {
        return Invocation.of("cluster", "init", "--cluster", cluster.kafka(), "--replicas", replicas);
    }

    private String get(int offset, String page) throws IOException, InterruptedException {
        URI address = URI.create("http://" + Loopback.address(cluster.port() + offset) + "/" + page);
        HttpResponse<String> response =
                http.send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body();
    }

    private static void eventually(Callable<String> text, String... expected) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(200))
                .pollDelay(Duration.ZERO)
                .pollInSameThread()
                .untilAsserted(() -> assertThat(text.call()).contains(expected));
    }

    private <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }
}
