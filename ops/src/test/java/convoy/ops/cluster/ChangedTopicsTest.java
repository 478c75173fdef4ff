package convoy.ops.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.cluster.kafka.Inspection;
import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.Log;
import convoy.cluster.kafka.Topic;
import convoy.common.cluster.message.JobId;
import convoy.coordinator.service.Deadlines;
import convoy.ops.client.Submission;
import convoy.ops.service.Services;
import convoy.ops.testing.SimpleSteps;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Work goes on when an administrator changes the topics with Kafka's own tools. */
class ChangedTopicsTest extends ClusterFixture {
    private Admin admin;

    @BeforeEach
    void connect() {
        admin = own(Admin.create(Map.of("bootstrap.servers", servers.kafka().servers())));
    }

    @Test
    void aShardIsUsedOnceEveryTopicHasAPartitionForIt() throws Exception {
        Services coordinator = coordinator();
        worker(2);
        widen(kafka.log(Topic.JOBS, 0));
        eventually(() -> kafka.problems().toString().contains("the shards from 1 on are not used"));
        assertThat(client.shards()).isEqualTo(1);
        assertThat(programOf(submit("a"))).isEqualTo("A");
        assertThat(coordinator.obstacles()).isEmpty();

        for (Topic topic : List.of(Topic.JOB_BLOBS, Topic.STATE, Topic.RESULTS, Topic.CACHE_BLOBS)) {
            widen(kafka.log(topic, 0));
        }
        eventually(() -> client.shards() == 2);
        JobId id = client.submit(SimpleSteps.job("b"), Submission.named("test").onShard(1));
        assertThat(programOf(id)).isEqualTo("B");
    }

    @Test
    void aWidenedQueueIsUsedWholeAndADeletedOneIsRestored() throws Exception {
        kafka.join(POOL, 1).close();
        Log queue = kafka.tasksOf(POOL);
        widen(queue);
        Log added = new Log(queue.topic(), 1);
        Services first = coordinator();
        worker(2);
        String[] modules = IntStream.range(0, 12).mapToObj(i -> "m" + i).toArray(String[]::new);
        assertThat(programOf(submit(modules))).contains("M0", "M11");
        assertThat(entries(queue)).isNotEmpty();
        assertThat(entries(added)).isNotEmpty();

        // It would write to the partition that goes, and take its delivery timeout to notice.
        first.close();
        admin.deleteTopics(List.of(queue.topic())).all().get();
        eventually(() -> partitions(queue) == 1);
        coordinator();
        assertThat(programOf(submit("after"))).isEqualTo("AFTER");
    }

    @Test
    void aWorkerRestoresItsWithdrawalsAndJobsGoOnAfterOne() throws Exception {
        Log withdrawals = kafka.withdrawalsOf(POOL);
        coordinator();
        worker(1);
        JobId cancelled = submit("hold", "hold too");
        eventually(() -> !compiled.isEmpty());
        admin.deleteTopics(List.of(withdrawals.topic())).all().get();
        client.cancel(cancelled);
        assertThat(errorOf(cancelled)).contains("cancelled");
        release.countDown();
        assertThat(programOf(submit("after"))).isEqualTo("AFTER");
        eventually(() -> partitions(withdrawals) == 1);
    }

    @Test
    void theDoctorAndAClientNameAMissingTopic() throws Exception {
        kafka.join(POOL, 1).close();
        Log withdrawals = kafka.withdrawalsOf(POOL);
        Log state = kafka.log(Topic.STATE, 0);
        admin.deleteTopics(List.of(withdrawals.topic(), state.topic())).all().get();
        eventually(() -> partitions(withdrawals) + partitions(state) == 0);
        assertThat(Inspection.of(servers.kafka()).problems().toString()).contains(withdrawals.topic() + " is missing");
        assertThatThrownBy(client::list)
                .hasMessageContainingAll("topics are missing: " + state.topic(), "cluster init");
    }

    @Test
    void aDeletedJobsTopicIsNamedAndComesBackWithAllItsShards() throws Exception {
        Services coordinator = coordinator();
        kafka.growth().growTo(2);
        Log jobs = kafka.log(Topic.JOBS, 0);
        admin.deleteTopics(List.of(jobs.topic())).all().get();
        eventually(() -> partitions(jobs) == 0);
        assertThat(coordinator.obstacles().get(0))
                .hasToString("topics are missing: " + jobs.topic() + "; run 'convoy cluster init'");
        assertThat(own(Kafka.connect(servers.kafka())).shards()).isEqualTo(2);
    }

    @Test
    void aRecreatedJobsTopicIsTrimmedByItsOwnOffsets() throws Exception {
        coordinator(SimpleSteps::link, settings(new Deadlines(LONG, LONG, LONG, LONG, Duration.ofMillis(100))));
        worker(2);
        Log jobs = kafka.log(Topic.JOBS, 0);
        for (String module : List.of("a", "b", "c")) {
            programOf(submit(module));
        }
        eventually(() -> kafka.start(jobs) == 3);
        admin.deleteTopics(List.of(jobs.topic())).all().get();
        eventually(() -> partitions(jobs) == 0);
        own(Kafka.connect(servers.kafka()));

        assertThat(programOf(submit("d"))).isEqualTo("D");
        submit("hold");
        eventually(() -> kafka.start(jobs) == 1);
    }

    private void widen(Log log) throws InterruptedException, ExecutionException {
        admin.createPartitions(Map.of(log.topic(), NewPartitions.increaseTo(2)))
                .all()
                .get();
        eventually(() -> partitions(log) == 2);
    }

    /** 0 for a topic that is not there. */
    private int partitions(Log log) throws InterruptedException {
        try {
            return admin.describeTopics(List.of(log.topic()))
                    .allTopicNames()
                    .get()
                    .get(log.topic())
                    .partitions()
                    .size();
        } catch (ExecutionException e) {
            return 0;
        }
    }
}
