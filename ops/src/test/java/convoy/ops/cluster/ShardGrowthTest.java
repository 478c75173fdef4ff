package convoy.ops.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.cluster.kafka.Topic;
import convoy.common.cluster.message.JobId;
import convoy.common.testing.Slow;
import convoy.ops.client.Submission;
import convoy.ops.testing.SimpleSteps;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;

@Slow
class ShardGrowthTest extends ClusterFixture {
    @Test
    void runningServicesAndClientsTakeUpNewShardsAndKeepTheirJobs() throws InterruptedException, ExecutionException {
        coordinator();
        worker(2);
        JobId running = submit("hold");
        eventually(() -> compiled.contains("hold"));
        List<JobId> first = request(3);
        kafka.growth().growTo(2);
        List<JobId> second = request(6);
        kafka.growth().growTo(3);
        List<JobId> third = request(12);
        release.countDown();

        assertThat(second).startsWith(first.toArray(JobId[]::new));
        assertThat(third).startsWith(second.toArray(JobId[]::new));
        assertThat(third).extracting(JobId::shard).contains(0, 1, 2);
        assertThat(programOf(running)).isEqualTo("HOLD");
        for (int i = 0; i < third.size(); i++) {
            assertThat(programOf(third.get(i))).isEqualTo("JOB" + i);
        }
        assertThat(client.list()).hasSize(13);
        assertThat(compiled).doesNotHaveDuplicates();
        assertThat(entries(kafka.log(Topic.REJECTED, 0))).isEmpty();
        assertThat(cacheLimit()).isEqualTo(layout().cacheBytes() / 3);
        assertThatThrownBy(() -> kafka.growth().growTo(2)).hasMessageContaining("exists with 3 shards");
    }

    private List<JobId> request(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> client.submit(
                        SimpleSteps.job("job" + i),
                        Submission.named("test").by("ann").withRequestId("request" + i)))
                .toList();
    }

    private long cacheLimit() throws InterruptedException, ExecutionException {
        ConfigResource topic = new ConfigResource(
                ConfigResource.Type.TOPIC, kafka.log(Topic.CACHE_BLOBS, 0).topic());
        try (Admin admin =
                Admin.create(Map.of("bootstrap.servers", servers.kafka().servers()))) {
            return Long.parseLong(admin.describeConfigs(List.of(topic))
                    .all()
                    .get()
                    .get(topic)
                    .get("retention.bytes")
                    .value());
        }
    }
}
