package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.cluster.Closing;
import convoy.cluster.kafka.Appender;
import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.Topic;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.JobStatus;
import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.Pool;
import convoy.common.store.Cache;
import convoy.coordinator.service.CoordinatorSettings;
import convoy.ops.client.ConvoyClient;
import convoy.ops.client.Submission;
import convoy.ops.cluster.TestServers;
import convoy.ops.service.Services;
import convoy.ops.testing.Lab;
import convoy.ops.testing.SimpleSteps;
import convoy.worker.service.WorkerSettings;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Faults of one installation, each in a namespace of its own on the shared servers. */
@Timeout(120)
class InstallationDoctorTest {
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private TestServers servers;
    private List<Object> at;

    @BeforeEach
    void chooseNamespace() throws InterruptedException {
        servers = TestServers.fresh();
        at = List.of(
                "--cluster", servers.kafka(), "--namespace", servers.kafka().namespace());
    }

    @AfterEach
    void stopEverything() {
        Closing.all(parts);
    }

    @Test
    void anInstallationIsGuidedFromNothingToHealthWithATeamsOwnClientSettings(@TempDir Path directory)
            throws Exception {
        assertThat(doctor()).contains("there is no topic", "run 'convoy cluster init'");
        assertThat(doctor()).as("it creates nothing").contains("there is no topic");
        Path file = Files.writeString(directory.resolve("team.properties"), """
                session.timeout.ms=45000
                heartbeat.interval.ms=3000
                request.timeout.ms=60000\s
                group.id=billing
                group.protocol=classic
                group.instance.id=billing-1
                auto.offset.reset=latest
                enable.auto.commit=true
                isolation.level=read_committed
                transactional.id=billing
                acks=1
                retries=0
                max.in.flight.requests.per.connection=10
                max.request.size=100
                """);
        Invocation.of("cluster", "init", at, "--kafka-config", file, "--shards", 2)
                .succeeded();
        assertThat(doctor()).contains("no coordinator leads shards 0, 1", "no worker is running", "2 problems found");
        Invocation blind = Invocation.of("cluster", "doctor", at, "--timeout", "1s");
        assertThat(blind.status()).isEqualTo(1);
        assertThat(blind.output())
                .contains("not checked without --zookeeper", "the probe of shard 1 waits: no coordinator");

        Services services = own(
                new Services(servers.kafka().withSettingsFrom(file), servers.zooKeeper(), new SimpleMeterRegistry()));
        services.addCoordinator(SimpleSteps::link, CoordinatorSettings.of(SimpleSteps.BUILD));
        services.awaitLeaders(Duration.ofSeconds(60));
        addWorker(services, "other");
        assertThat(doctor()).contains("no worker of build simple is running, only of other");
        assertThat(services.obstacles()).as("while no job waits").isEmpty();
        ConvoyClient client = own(ConvoyClient.connect(servers.kafka()));
        client.submit(SimpleSteps.job("a"), Submission.named("waiting"));
        Lab.await(
                "the coordinator to miss its workers",
                () -> !services.obstacles().isEmpty());
        assertThat(services.obstacles().toString()).contains("no worker of build simple");

        addWorker(services, SimpleSteps.BUILD);
        Invocation healthy =
                Invocation.of("cluster", "doctor", at, "--zookeeper", servers.zooKeeper(), "--kafka-config", file);
        assertThat(healthy.output().lines())
                .containsExactly(
                        "brokers: ok",
                        "topics: ok",
                        "replicas: ok",
                        "ACLs: ok",
                        "ZooKeeper: ok",
                        "leaders: ok, 2 shards",
                        "workers and builds: ok, 2 workers with 2 slots",
                        "probe job: ok",
                        "no problem found");
        assertThat(healthy.status()).isZero();
        assertThat(services.obstacles()).isEmpty();
        assertThat(Invocation.of("status", at, "--kafka-config", file)
                        .succeeded()
                        .errors())
                .doesNotContain("convoy:");

        Files.writeString(file, "request.timeout.ms=soon");
        assertThat(Invocation.of("status", at, "--kafka-config", file).errors())
                .contains("request.timeout.ms must be a number");
    }

    @Test
    void topicsThatWereChangedByHandAreNamed() throws Exception {
        Invocation.of("cluster", "init", at).succeeded();
        String prefix = servers.kafka().namespace() + ".";
        Admin admin =
                own(Admin.create(Map.of("bootstrap.servers", servers.kafka().servers())));
        admin.deleteTopics(List.of(prefix + "rejected")).all().get();
        AlterConfigOp forgetful = new AlterConfigOp(new ConfigEntry("retention.ms", "1000"), AlterConfigOp.OpType.SET);
        admin.incrementalAlterConfigs(
                        Map.of(new ConfigResource(ConfigResource.Type.TOPIC, prefix + "job-blobs"), List.of(forgetful)))
                .all()
                .get();
        admin.createPartitions(Map.of(prefix + "jobs", NewPartitions.increaseTo(4)))
                .all()
                .get();
        Lab.await("the brokers to learn of it", () -> doctor().contains("has 4 partitions"));
        assertThat(doctor())
                .contains(
                        "topics are missing: " + prefix + "rejected",
                        "job-blobs has retention.ms=1000, so Kafka may drop accepted jobs",
                        "--add-config retention.ms=-1",
                        "run 'convoy cluster init --shards 4'");
        assertThat(Invocation.of("status", at).succeeded().errors())
                .contains("the shards from 1 on are not used", "cluster init --shards 4");
        admin.createPartitions(Map.of(
                        prefix + "job-blobs",
                        NewPartitions.increaseTo(4),
                        prefix + "state",
                        NewPartitions.increaseTo(4)))
                .all()
                .get();
        Lab.await("the brokers to learn of it", () -> doctor().contains("jobs that no coordinator leads"));
        Invocation.of("cluster", "init", at, "--shards", 4).succeeded();
        assertThat(doctor()).doesNotContain("topics are missing", "too few");

        Kafka kafka = own(Kafka.connect(servers.kafka()));
        Pool lane = new Pool(SimpleSteps.BUILD, 1, 1);
        kafka.join(lane, 1).close();
        String queue = kafka.tasksOf(lane).topic();
        admin.createPartitions(Map.of(queue, NewPartitions.increaseTo(2))).all().get();
        Lab.await("the doctor to see it", () -> doctor().contains(queue + " has 2 partitions"));
    }

    @Test
    void aStatusOfALaterReleaseIsReportedAndNoEarlierOnePassesForIt() {
        Kafka kafka = own(Kafka.connect(servers.kafka()));
        ConvoyClient client = own(ConvoyClient.connect(servers.kafka()));
        JobId readable = client.submit(SimpleSteps.job("a"), Submission.named("readable"));
        JobId id = client.submit(SimpleSteps.job("b"), Submission.named("later"));
        byte[] queued = Messages.encode(JobStatus.queued(client.status(id).request(), ""));
        byte[] paused = new String(queued, StandardCharsets.ISO_8859_1)
                .replace("QUEUED", "PAUSED")
                .getBytes(StandardCharsets.ISO_8859_1);
        for (byte[] status : List.of(queued, paused)) {
            Appender.await(kafka.append(kafka.log(Topic.STATE, 0), id.toString(), status));
        }
        String[] message = {"job " + id + " was written by a later release", "PAUSED", "upgrade this client"};
        for (String command : List.of("status", "wait")) {
            Invocation refused = Invocation.of(command, at, id);
            assertThat(refused.status()).isEqualTo(1);
            assertThat(refused.errors()).contains(message);
        }
        Invocation all = Invocation.of("status", at).succeeded();
        assertThat(all.output()).contains(readable.toString()).doesNotContain(id.toString());
        assertThat(all.errors()).contains(message);
    }

    private static void addWorker(Services services, String build) throws InterruptedException {
        services.addWorker(
                Cache.NONE,
                cache -> SimpleSteps::compile,
                new WorkerSettings(new Pool(build, 64), 1, Duration.ofHours(1), Duration.ofMillis(100)));
    }

    private String doctor() {
        Invocation doctor = Invocation.of("cluster", "doctor", at, "--zookeeper", servers.zooKeeper());
        assertThat(doctor.status()).as(doctor.output()).isEqualTo(1);
        return doctor.output();
    }

    private <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }
}
