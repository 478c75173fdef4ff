package convoy.coordinator.service;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.ContentKey;
import convoy.common.cluster.message.Assignment;
import convoy.common.cluster.message.Attempt;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.JobRequest;
import convoy.common.cluster.message.Pool;
import convoy.common.cluster.message.Report;
import convoy.common.cluster.message.TimelinePage;
import convoy.common.cluster.message.WorkerInfo;
import convoy.common.store.BlobRef;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DispatcherTest {
    private static final Pool SMALL = new Pool("build", 100);
    private static final Pool LARGE = new Pool("build", 800);
    private static final BlobRef PARCEL = new BlobRef(ContentKey.ofText("parcel"), 1, "");
    private static final JobId ID = new JobId(0, 0, "0123456789abcdef");

    private final List<Assignment> published = new ArrayList<>();
    private final List<Attempt> withdrawn = new ArrayList<>();
    private final Map<Long, TimelinePage.Span> spans = new LinkedHashMap<>();
    private boolean live = true;
    private long now;
    private final Dispatcher dispatcher =
            new Dispatcher(Deadlines.DEFAULT, () -> now, new FakeLeader(), new SimpleMeterRegistry());
    private Fleet fleet = fleet(new WorkerInfo("a", SMALL, 1));

    @Test
    void tasksGoByPriorityThenByShareThenLargestFirst() {
        claim("small", "firmware", 0, 1);
        claim("large", "firmware", 0, 9);
        claim("medium", "firmware", 0, 5);
        claim("other", "research", 0, 1);
        claim("urgent", "eve", 1, 1);
        for (int i = 0; i < 5; i++) {
            pass(0);
            dispatcher.hear(new Report.Finished(published.get(i).attempt(), PARCEL, null));
        }
        assertThat(published)
                .extracting(task -> task.attempt().key().hex())
                .containsExactly("urgent", "large", "other", "medium", "small");
    }

    @Test
    void onlyAWindowIsPublishedAndAWithdrawnTaskNeverIs() {
        List<CompletableFuture<Claim.Outcome>> outcomes = IntStream.range(0, 10)
                .mapToObj(i -> claim("task" + i).outcome())
                .toList();
        pass(0);
        assertThat(published).hasSize(2);
        outcomes.forEach(outcome -> outcome.cancel(false));
        dispatcher.hear(new Report.Finished(last(), PARCEL, null));
        pass(0);
        assertThat(published).hasSize(2);
    }

    @Test
    void everyLaneIsFedAndAHungryOneFirst() {
        fleet = fleet(new WorkerInfo("a", SMALL, 1), new WorkerInfo("b", SMALL.inLane(1), 1, true));
        IntStream.range(0, 10).forEach(i -> claim("task" + i));
        pass(0);
        assertThat(published).extracting(task -> task.attempt().pool().lane()).containsExactly(1, 0, 1, 0);
    }

    @Test
    void aTaskBehindBusyWorkersKeepsItsPlaceUntilAnotherLaneIsHungry() {
        fleet = fleet(new WorkerInfo("a", SMALL, 1), new WorkerInfo("b", SMALL.inLane(1), 1));
        Claim claim = claim("stranded");
        pass(0);
        Attempt first = last();
        pass(3000);
        assertThat(published).hasSize(1);

        fleet = fleet(new WorkerInfo("a", SMALL, 1), new WorkerInfo("b", SMALL.inLane(1), 1, true));
        pass(0);
        assertThat(withdrawn).containsExactly(first);
        assertThat(last().pool()).isEqualTo(SMALL.inLane(1));

        // The first lane's worker had just taken it. That it gives up is no loss.
        dispatcher.hear(new Report.Running(first, "a"));
        dispatcher.hear(new Report.Abandoned(first, "it was withdrawn"));
        dispatcher.hear(new Report.Finished(last(), PARCEL, null));
        assertThat(claim.outcome()).isCompleted();
        assertThat(spans.values())
                .extracting(TimelinePage.Span::outcome)
                .containsExactly(TimelinePage.Outcome.FINISHED);
    }

    @Test
    void aTaskMayRunForHoursAndOthersMayWaitBehindIt() {
        CompletableFuture<Claim.Outcome> outcome = claim("long").outcome();
        pass(0);
        Attempt attempt = last();
        claim("behind");
        for (int beat = 0; beat < 3600; beat++) {
            dispatcher.hear(new Report.Running(attempt, "a"));
            pass(2000);
        }
        dispatcher.hear(new Report.Finished(attempt, PARCEL, null));
        assertThat(published).hasSize(2);
        assertThat(outcome).isCompletedWithValue(new Claim.Delivered(PARCEL, null, false));
    }

    @Test
    void crashesAndLostWorkersHaveSeparateBudgets() {
        CompletableFuture<Claim.Outcome> outcome = claim("task").outcome();
        pass(0);
        for (int i = 1; i < Dispatcher.MAX_LOSSES; i++) {
            dispatcher.hear(new Report.Running(last(), "a"));
            pass(9000);
        }
        for (int i = 0; i < Dispatcher.MAX_CRASHES; i++) {
            assertThat(outcome).isNotDone();
            dispatcher.hear(new Report.Crashed(last(), "it broke"));
            pass(0);
        }
        assertThat(outcome).isCompletedWithValue(new Claim.GivenUp("gave up after 3 attempts: it broke"));
        assertThat(published).hasSize(Dispatcher.MAX_LOSSES + Dispatcher.MAX_CRASHES - 1);
    }

    @Test
    void aCrashedTaskMovesToTheLargerClassWhileThereIsOne() {
        fleet = fleet(
                new WorkerInfo("a", SMALL, 1),
                new WorkerInfo("b", LARGE, 1),
                new WorkerInfo("c", new Pool("older", 9000), 1));
        claim("task");
        pass(0);
        dispatcher.hear(new Report.Crashed(last(), "no memory"));
        pass(0);
        fleet = fleet(new WorkerInfo("a", SMALL, 1));
        pass(0);
        assertThat(published).extracting(task -> task.attempt().pool()).containsExactly(SMALL, LARGE, SMALL);
    }

    @Test
    void aLeaderThatWasDeafBlamesNoWorker() {
        claim("task");
        pass(0);
        dispatcher.hear(new Report.Running(last(), "a"));
        now += 60_000;
        dispatcher.excuseSilence();
        pass(0);
        assertThat(published).hasSize(1);
    }

    @Test
    void aStragglerIsHedgedOnceAndOnlyOnAnotherWorker() {
        fleet = fleet(new WorkerInfo("a", SMALL, 4));
        claim("task");
        pass(0);
        Attempt slow = last();
        for (int beat = 0; beat < 40; beat++) {
            if (beat == 20) {
                assertThat(published).hasSize(1);
                fleet = fleet(new WorkerInfo("a", SMALL, 4), new WorkerInfo("b", SMALL, 4));
            }
            dispatcher.hear(new Report.Running(slow, "a"));
            pass(2000);
        }
        assertThat(published).extracting(Assignment::avoid).containsExactly(null, "a");

        dispatcher.hear(new Report.Finished(last(), PARCEL, null));
        pass(4000);
        assertThat(withdrawn).containsExactly(slow);
    }

    @Test
    void aCancelledJobsTasksAreTakenBackAndARunningOneAfterAMoment() {
        List<Claim> claims = List.of(claim("running"), claim("waiting"));
        pass(0);
        Attempt running = published.get(0).attempt();
        dispatcher.hear(new Report.Running(running, "a"));

        claims.forEach(claim -> claim.outcome().cancel(false));
        live = false;
        pass(100);
        assertThat(withdrawn).containsExactly(last());
        pass(4000);
        assertThat(withdrawn).containsExactly(last(), running);
    }

    @Test
    void aTaskIsKeptForAJobThatSharesItOrHasYetToClaimIt() {
        Attempt inherited = new Attempt(7, new ContentKey("inherited"), ID, SMALL);
        dispatcher.hear(new Report.Running(inherited, "a"));
        pass(5000);
        Claim gone = claim("inherited");
        claim("inherited");
        gone.outcome().cancel(false);
        live = false;
        dispatcher.hear(new Report.Running(inherited, "a"));
        pass(5000);

        assertThat(withdrawn).isEmpty();
        assertThat(published).isEmpty();
    }

    @Test
    void everyAttemptIsRecordedAndOneAfterACrashIsWatched() {
        claim("task");
        pass(0);
        dispatcher.hear(new Report.Running(last(), "a"));
        pass(9000);
        dispatcher.hear(new Report.Running(last(), "b"));
        pass(10);
        dispatcher.hear(new Report.Crashed(last(), "it broke"));
        pass(0);
        dispatcher.hear(new Report.Running(last(), "c"));
        pass(20);
        dispatcher.hear(new Report.Finished(last(), PARCEL, null));

        assertThat(published).extracting(Assignment::suspect).containsExactly(false, false, true);
        assertThat(spans.values())
                .containsExactly(
                        new TimelinePage.Span(
                                "task", "a", 0, 9000, TimelinePage.Outcome.LOST, false, "worker a fell silent"),
                        new TimelinePage.Span("task", "b", 9000, 9010, TimelinePage.Outcome.CRASHED, false, "it broke"),
                        new TimelinePage.Span("task", "c", 9010, 9030, TimelinePage.Outcome.FINISHED, false, ""));
    }

    private final class FakeLeader implements Dispatcher.Surroundings {
        @Override
        public void publish(Assignment assignment) {
            published.add(assignment);
        }

        @Override
        public void withdraw(Attempt attempt) {
            withdrawn.add(attempt);
        }

        @Override
        public boolean isLive(JobId job) {
            return live;
        }

        @Override
        public void record(JobId job, Attempt attempt, TimelinePage.Span span) {
            spans.put(attempt.id(), span);
        }
    }

    private static Fleet fleet(WorkerInfo... workers) {
        return Fleet.of(List.of(workers), "build", 1);
    }

    private Claim claim(String key) {
        return claim(key, "firmware", 0, 1);
    }

    private Claim claim(String key, String submitter, int priority, int size) {
        JobRequest.Submit job = new JobRequest.Submit(ID, "", submitter, priority, 0, PARCEL);
        Claim claim = new Claim(
                job,
                0,
                new ContentKey(key),
                key,
                size,
                new byte[0],
                List.of(),
                List.of(),
                List::of,
                false,
                new CompletableFuture<>());
        dispatcher.add(claim);
        return claim;
    }

    private void pass(long millis) {
        now += millis;
        dispatcher.advance(fleet);
    }

    private Attempt last() {
        return published.get(published.size() - 1).attempt();
    }
}
