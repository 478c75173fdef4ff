package convoy.ops.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.cluster.kafka.Appender;
import convoy.cluster.kafka.Log;
import convoy.cluster.kafka.Topic;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.JobStatus;
import convoy.common.job.Job;
import convoy.common.job.JobCodec;
import convoy.common.job.MachineFiles;
import convoy.common.program.tpef.TpefReader;
import convoy.common.sim.Simulator;
import convoy.common.store.DiskCache;
import convoy.coordinator.Coordinator;
import convoy.worker.Worker;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

/**
 * Starts this build on the topics that release 0.1.0 left. That finished one job and queued two, the second with {@code
 * --abi=c99}, each from {@code stored-jobs/stored.c}. A line of the recording has a topic, offset, key and value.
 */
class StoredJobsTest extends ClusterFixture {
    private static final Path ROOT = Path.of(System.getProperty("convoy.root"));
    private static final Path RECORDING =
            ROOT.resolve("ops/src/test/resources/convoy/ops/cluster/stored-jobs/0.1.0.txt.gz");
    private static final JobId FINISHED = JobId.parse("0-0-dadca5ac52a7e6f8");
    private static final JobId QUEUED = JobId.parse("0-27-2065961ae7daa015");
    private static final JobId QUEUED_WIDE = JobId.parse("0-0-d55bce243ebb6965");

    @Test
    void jobsOfTheFirstReleaseGiveWhatTheyGave() throws IOException, InterruptedException {
        replay();
        JobStatus finished = client.status(FINISHED);
        assertThat(client.list())
                .extracting(JobStatus::phase)
                .containsExactly(JobStatus.Phase.SUCCEEDED, JobStatus.Phase.QUEUED, JobStatus.Phase.QUEUED);

        coordinator(new Coordinator()::run, settings(PATIENT));
        worker(POOL, 2, unused -> new Worker(new DiskCache(ROOT.resolve("ops/target/test-cache")))::run);

        assertThat(outputOf(QUEUED)).isEqualTo("queued 4 4 0.333333343\n");
        assertThat(outputOf(QUEUED_WIDE)).isEqualTo("wide 8 8 0.333333333\n");
        assertThat(outputOf(FINISHED)).isEqualTo("finished 4 4 0.333333343\n");
        assertThat(client.status(FINISHED)).isEqualTo(finished);
    }

    private void replay() throws IOException {
        try (InputStream recording = new GZIPInputStream(Files.newInputStream(RECORDING))) {
            for (String line :
                    new String(recording.readAllBytes(), UTF_8).lines().toList()) {
                String[] fields = line.split(" ", -1);
                append(
                        Topic.valueOf(fields[0]),
                        Long.parseLong(fields[1]),
                        fields[2],
                        Base64.getDecoder().decode(fields[3]));
            }
        }
        // The last transaction's mark, which the ids of the queued jobs count.
        Appender.await(kafka.append(kafka.log(Topic.STATE, 0), "mark", null));
    }

    /** Records name each other by offset, so the gaps that the marks of transactions left are filled. */
    private void append(Topic topic, long offset, String key, byte[] value) {
        Log log = kafka.log(topic, 0);
        while (kafka.end(log) < offset) {
            Appender.await(kafka.append(log, "mark", null));
        }
        Appender.await(kafka.append(log, key, value));
    }

    private String outputOf(JobId id) throws InterruptedException {
        byte[] program = client.await(id).program();
        byte[] job = kafka.blobs().get(client.status(id).request().job()).orElseThrow();
        MachineFiles files = JobCodec.decode(job, Job.class).machine();
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        new Simulator(files.machine(), files.operations(), TpefReader.read(id.toString(), program, files.machine()))
                .output(output)
                .maxCycles(10_000_000)
                .run();
        return output.toString(UTF_8);
    }
}
