package convoy.ops.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import convoy.cluster.kafka.Appender;
import convoy.cluster.kafka.FencedWriter;
import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.Log;
import convoy.cluster.kafka.LogEntry;
import convoy.cluster.kafka.Topic;
import convoy.cluster.kafka.TopicLayout;
import convoy.cluster.zookeeper.Registry;
import convoy.common.cluster.ClusterException;
import convoy.common.cluster.message.JobId;
import convoy.coordinator.service.CoordinatorService;
import convoy.ops.dashboard.Site;
import convoy.ops.service.Services;
import convoy.ops.testing.SimpleSteps;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class LeadershipTest extends ClusterFixture {
    @Override
    TopicLayout layout() {
        return new TopicLayout(2, 0, 64 << 20);
    }

    @Test
    void aStandbyResumesWithoutRedoingFinishedOrRunningPartitions() throws InterruptedException {
        Services first = coordinator();
        worker(2);
        JobId id = submit("a", "b", "hold");
        eventually(() -> client.status(id).done() == 2 && compiled.contains("hold"));
        coordinator();
        first.close();
        eventually(() -> client.status(id).starts() > 1 && client.status(id).done() == 2);
        release.countDown();
        assertThat(programOf(id)).isEqualTo("ABHOLD");
        assertThat(compiled).containsExactlyInAnyOrder("a", "b", "hold");
    }

    @Test
    void theDashboardFollowsAJobFromBeforeItsFirstLeaderToAfterItsSecond() throws Exception {
        Site site = own(Site.of(services().dashboard(Site.local())));
        JobId id = submit("warn of this", "hold");
        eventually(() -> site.json("api/overview").at("/counts/waiting").asInt() == 1);
        Services first = coordinator();
        worker(2);
        eventually(() ->
                site.json("api/overview").at("/workers/0/tasks").toString().equals("[\"hold\"]")
                        && client.status(id).done() == 1);

        first.close();
        coordinator();
        eventually(() -> site.json("api/jobs/" + id).get("spans").size() == 3);
        release.countDown();
        eventually(() -> site.json("api/jobs/" + id).hasNonNull("statistics"));

        JsonNode job = site.json("api/jobs/" + id);
        assertThat(job.get("starts")).hasSize(2);
        assertThat(job.get("spans")
                        .valueStream()
                        .map(span -> span.get("label").asText() + " "
                                + span.get("outcome").asText()))
                .containsExactlyInAnyOrder("warn of this finished", "hold withdrawn", "hold finished");
        assertThat(job.at("/job/tally/hits").asInt())
                .as("what the job compiled itself is no hit")
                .isZero();
        assertThat(job.at("/job/tally/misses").asInt()).isEqualTo(2);
        assertThat(job.at("/diagnostics/0/message").asText()).isEqualTo("warn of this");
    }

    @Test
    void aLeaderThatWasReplacedCanWriteNothing() {
        Log state = kafka.log(Topic.STATE, 0);
        FencedWriter paused = own(kafka.fence(0));
        Appender.await(paused.append(state, "uncommitted", new byte[] {1}));

        FencedWriter successor = own(kafka.fence(0));
        successor.send(state, "successor", new byte[] {1});
        successor.commit();

        assertThatThrownBy(() -> kafka.blobs().putForJob(new byte[] {1}, 0, paused))
                .isInstanceOf(ClusterException.class);
        assertThatThrownBy(paused::commit).isInstanceOf(ClusterException.class);
        eventually(() -> !entries(state).isEmpty());
        assertThat(entries(state)).extracting(LogEntry::key).containsExactly("successor");
        assertThat(kafka.end(kafka.log(Topic.JOB_BLOBS, 0))).isZero();
    }

    @Test
    void aCoordinatorThatHasLostKafkaButNotZooKeeperGivesItsShardAway() throws InterruptedException {
        Kafka lost = own(Kafka.connect(servers.kafka()));
        CoordinatorService cutOff = coordinatorOn(lost);
        CoordinatorService healthy = coordinatorOn(kafka);
        eventually(() -> !cutOff.shardsLed().isEmpty());
        lost.close();
        eventually(() -> healthy.shardsLed().size() == 2);
        assertThat(cutOff.shardsLed()).isEmpty();
    }

    private CoordinatorService coordinatorOn(Kafka connection) throws InterruptedException {
        return own(new CoordinatorService(
                connection,
                own(Registry.connect(servers.zooKeeper())),
                SimpleSteps::link,
                settings(PATIENT),
                new SimpleMeterRegistry()));
    }

    @Test
    void coordinatorsDivideTheShardsAndAFencedOneRecovers() throws InterruptedException {
        List<CoordinatorService> coordinators = List.of(coordinatorOn(kafka), coordinatorOn(kafka));
        worker(1);
        eventually(() -> coordinators.stream()
                .allMatch(coordinator -> coordinator.shardsLed().size() == 1));
        kafka.fence(0).close();
        kafka.fence(1).close();
        for (String module : List.of("a", "b", "c", "d")) {
            assertThat(programOf(submit(module))).isEqualTo(module.toUpperCase(Locale.ROOT));
        }
    }
}
