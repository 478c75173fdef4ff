package convoy.ops.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.cluster.kafka.Appender;
import convoy.cluster.kafka.BlobPosition;
import convoy.cluster.kafka.Log;
import convoy.cluster.kafka.LogEntry;
import convoy.cluster.kafka.Topic;
import convoy.common.ContentKey;
import convoy.common.cluster.Limits;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.JobRequest;
import convoy.common.cluster.message.JobStatus;
import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.Pool;
import convoy.common.cluster.message.TimelinePage;
import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.common.job.LinkOptions;
import convoy.common.store.BlobRef;
import convoy.coordinator.service.CoordinatorSettings;
import convoy.coordinator.service.Deadlines;
import convoy.ops.client.ConvoyClient;
import convoy.ops.client.Submission;
import convoy.ops.service.Services;
import convoy.ops.testing.SimpleSteps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JobQueueTest extends ClusterFixture {
    @Test
    void aJobIsAcceptedWithNothingRunningAndOutlivesItsClient() throws InterruptedException {
        JobId id;
        try (ConvoyClient gone = ConvoyClient.connect(servers.kafka())) {
            id = gone.submit(
                    SimpleSteps.job("one", "two"), Submission.named("mine").by("firmware"));
        }
        JobId cancelled = submit("never");
        assertThat(client.cancel(cancelled)).isTrue();
        assertThat(client.status(JobId.parse(id.toString())).note()).contains("no coordinator");
        assertThat(client.list()).extracting(JobStatus::id).containsExactly(id, cancelled);

        coordinator();
        worker(new Pool("otherbuild", 64), 1, cache -> this::compile);
        eventually(() -> client.status(id).note().equals("no worker of build simple is running"));
        assertThat(compiled).isEmpty();

        worker(2);
        assertThat(programOf(id)).isEqualTo("ONETWO");
        assertThat(errorOf(cancelled)).contains("was cancelled");
        assertThat(compiled).containsExactlyInAnyOrder("one", "two");
        assertThat(client.status(id).request().submitter()).isEqualTo("firmware");
        assertThat(client.cancel(id)).isFalse();
        assertThatThrownBy(() -> client.await(new JobId(0, 0, "0123456789abcdef")))
                .hasMessageContaining("has no job");
    }

    @Test
    void aRetriedSubmissionMakesOneJob() throws InterruptedException {
        Submission once = Submission.named("test").withRequestId("build-7");
        JobId id = client.submit(SimpleSteps.job("one"), once);
        // A retry that raced with the first try reaches the log.
        Log jobs = kafka.log(Topic.JOBS, 0);
        byte[] request = entries(jobs).get(0).value();
        Appender.await(kafka.append(jobs, id.toString(), request));
        coordinator();
        worker(1);
        assertThat(programOf(id)).isEqualTo("ONE");
        Appender.await(kafka.append(jobs, id.toString(), request));
        assertThat(client.submit(SimpleSteps.job("one"), once)).isEqualTo(id);

        assertThat(programOf(submit("two"))).isEqualTo("TWO");
        assertThat(client.list()).hasSize(2);
        assertThat(entries(kafka.log(Topic.STATE, 0)))
                .filteredOn(entry -> entry.key().equals(id.toString())
                        && Messages.decode(entry.value(), JobStatus.class).hasEnded())
                .hasSize(1);
    }

    @Test
    void aRequestIdIsRefusedToAnotherJobWhileItsOwnIsKept() throws InterruptedException {
        Submission once = Submission.named("test").withRequestId("build-7");
        JobId id = client.submit(SimpleSteps.job("one"), once);
        assertThatThrownBy(() -> client.submit(SimpleSteps.job("two"), once))
                .hasMessageContaining("taken by job " + id);

        coordinator();
        worker(1);
        assertThat(programOf(id)).isEqualTo("ONE");
        assertThatThrownBy(() -> client.submit(SimpleSteps.job("two"), once))
                .hasMessageContaining("taken by job " + id);
    }

    @Test
    void aRequestIdServesANewJobOnceItsOwnHasExpired() throws InterruptedException {
        Submission once = Submission.named("test").withRequestId("nightly");
        Deadlines tidy = new Deadlines(LONG, LONG, LONG, LONG, Duration.ofMillis(100));
        Services forgetful = coordinator(
                SimpleSteps::link,
                new CoordinatorSettings(SimpleSteps.BUILD, Limits.DEFAULT, Duration.ofSeconds(1), tidy));
        worker(1);
        JobId old = client.submit(SimpleSteps.job("one"), once);
        eventually(() -> compiled.contains("one") && client.list().isEmpty());
        forgetful.close();
        assertThatThrownBy(() -> client.await(old)).hasMessageContaining("may have expired");

        JobId id = client.submit(SimpleSteps.job("two"), once);
        assertThat(client.status(id).phase()).isEqualTo(JobStatus.Phase.QUEUED);
        assertThat(client.list()).hasSize(1);
        coordinator();
        assertThat(programOf(id)).isEqualTo("TWO");
    }

    @Test
    void progressAndWarningsArriveWhileTheJobRunsAndCancellingWithdrawsItsTasks() throws Exception {
        coordinator();
        worker(1);
        JobId id = submit("warn of this", "hold", "a", "b", "c", "d", "e");
        JobResult result = client.await(id, status -> {
            if (!status.warnings().isEmpty() && status.done() == 1) {
                assertThat(status.warnings().get(0).message()).isEqualTo("warn of this");
                eventually(() -> compiled.contains("hold"));
                client.cancel(id);
            }
        });
        assertThat(result.tpef()).isNull();
        assertThat(client.status(id).phase()).isEqualTo(JobStatus.Phase.CANCELLED);
        // The only slot comes free only if the held task is stopped, and the published ones lie before this.
        assertThat(errorOf(submit("refuse this"))).isEqualTo("refuse this");
        assertThat(compiled).containsExactly("warn of this", "hold", "refuse this");
    }

    @Test
    void urgentJobsOvertakeAndSubmittersTakeTurns() throws InterruptedException {
        List<JobId> all = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            all.add(client.submit(
                    SimpleSteps.job("sleep 30 greedy" + i),
                    Submission.named("test").by("greedy")));
        }
        all.add(client.submit(
                SimpleSteps.job("modest"), Submission.named("test").by("modest")));
        all.add(client.submit(
                SimpleSteps.job("urgent"), Submission.named("test").by("greedy").withPriority(5)));
        worker(1);
        coordinator();
        for (JobId id : all) {
            programOf(id);
        }
        assertThat(compiled.subList(0, 8)).contains("urgent", "modest");
    }

    @Test
    void blobsLargerThanAMessageGoThrough() throws InterruptedException {
        byte[] large = new byte[5 << 20];
        new Random(1).nextBytes(large);
        coordinator();
        worker(1);
        JobId id = client.submit(SimpleSteps.jobOf(List.of(new Job.Module("large", large))), Submission.named("test"));
        assertThat(ContentKey.of(client.await(id).tpef())).isEqualTo(ContentKey.of(SimpleSteps.upperCase(large)));
    }

    @Test
    void limitsAreEnforcedByTheClientAndAgainByTheCoordinator() throws InterruptedException {
        Limits small = new Limits(1000, 4, 2);
        ConvoyClient strict = own(ConvoyClient.connect(servers.kafka(), small));
        Job large = SimpleSteps.job("x".repeat(2000));
        Job plain = SimpleSteps.job("one");
        Job scattered = new Job(plain.modules(), plain.machine(), new LinkOptions(5), plain.codeOptions());
        Submission submission = Submission.named("test");
        assertThatThrownBy(() -> strict.submit(large, submission)).hasMessageContaining("limit is 1,000");
        assertThatThrownBy(() -> strict.submit(scattered, submission)).hasMessageContaining("limit is 4");

        JobId tooLarge = client.submit(large, submission);
        JobId tooScattered = client.submit(scattered, submission);
        assertThatThrownBy(() -> strict.submit(plain, submission)).hasMessageContaining("queue is full");
        submit("second in line");
        JobId tooMany = submit("third in line");
        coordinator(SimpleSteps::link, new CoordinatorSettings(SimpleSteps.BUILD, small, LONG, PATIENT));
        assertThat(errorOf(tooLarge)).contains("limit is 1,000");
        assertThat(errorOf(tooScattered)).contains("limit is 4");
        assertThat(errorOf(tooMany)).contains("queue is full");
        assertThat(client.status(strict.submit(plain, submission)).hasEnded()).isFalse();
    }

    @Test
    void expiredJobsLeaveKafkaAndUnfinishedOnesStay() throws InterruptedException {
        Duration brief = Duration.ofMillis(200);
        coordinator(
                SimpleSteps::link,
                new CoordinatorSettings(
                        SimpleSteps.BUILD,
                        Limits.DEFAULT,
                        Duration.ofSeconds(1),
                        new Deadlines(LONG, LONG, LONG, Duration.ofSeconds(2), brief)));
        worker(2);
        JobId old = submit("one");
        assertThat(programOf(old)).isEqualTo("ONE");
        JobId held = submit("hold");
        long input = BlobPosition.of(client.status(held).request().job())
                .orElseThrow()
                .first();

        eventually(() -> kafka.start(kafka.log(Topic.JOB_BLOBS, 0)) == input);
        assertThat(entries(kafka.log(Topic.JOBS, 0))).extracting(LogEntry::key).containsExactly(held.toString());
        assertThatThrownBy(() -> client.status(old)).hasMessageContaining("may have expired");
        Map<String, Boolean> deleted = new HashMap<>();
        entries(kafka.log(Topic.STATE, 0)).forEach(entry -> deleted.put(entry.key(), entry.isDeletion()));
        assertThat(deleted).containsEntry(new TimelinePage.Key(old, 0).toString(), true);
        release.countDown();
        assertThat(programOf(held)).isEqualTo("HOLD");
    }

    @Test
    void malformedMessagesAreSetAsideAndStopNobody() throws InterruptedException {
        coordinator();
        worker(1);
        byte[] junk = SimpleSteps.bytes("junk");
        JobId unreadable = new JobId(0, 0, "00000000000000aa");
        for (Topic topic : List.of(Topic.JOBS, Topic.RESULTS, Topic.CACHE_INDEX)) {
            Appender.await(kafka.append(kafka.log(topic, 0), unreadable.toString(), junk));
        }
        Appender.await(kafka.append(kafka.tasksOf(POOL), "", junk));
        JobId dangling = new JobId(0, 0, "00000000000000bb");
        JobId notAJob = new JobId(0, 0, "00000000000000cc");
        Map.of(
                        dangling,
                        new BlobRef(ContentKey.of(junk), 4, "job-blobs:0:999"),
                        notAJob,
                        kafka.blobs().putForJob(junk, 0, kafka))
                .forEach((id, blob) -> Appender.await(kafka.append(
                        kafka.log(Topic.JOBS, 0),
                        id.toString(),
                        Messages.encode(new JobRequest.Submit(id, "", "", 0, 0, blob)))));

        assertThat(programOf(submit("one"))).isEqualTo("ONE");
        assertThat(errorOf(unreadable)).contains("not a Convoy record");
        assertThat(errorOf(dangling)).contains("input is missing");
        assertThat(errorOf(notAJob)).contains("cannot read Job");
        eventually(() -> entries(kafka.log(Topic.REJECTED, 0)).size() == 3);
    }
}
