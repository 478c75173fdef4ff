package convoy.ops.dashboard;

import static convoy.ops.dashboard.StagedCluster.span;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.cluster.message.JobRequest;
import convoy.common.cluster.message.JobStatus.Phase;
import convoy.common.cluster.message.TimelinePage.Outcome;
import convoy.common.cluster.message.TimelinePage.Span;
import java.util.List;
import org.junit.jupiter.api.Test;

class StretchTest {
    private static final long AGE = 1000;

    private final StagedCluster cluster = new StagedCluster();
    private final JobRequest.Submit job = cluster.submit("fir.c", "firmware", 0, AGE);

    @Test
    void aJobThatNoCoordinatorHasStartedIsQueued() {
        assertThat(story()).containsExactly("QUEUED 0-1000");
        assertThat(known().state()).isEqualTo(JobState.WAITING);
    }

    @Test
    void aJobRunsWhileItIsLinkedOrAnyWorkerHasATaskAndOtherwiseWaits() {
        cluster.run(job, 1, 0, 0);
        cluster.timeline(job, 1, 10, 0, 0, List.of());
        assertThat(known().state()).isEqualTo(JobState.RUNNING);
        cluster.timeline(job, 1, 10, 0, 3, List.of(), 50);
        assertThat(known().state()).isEqualTo(JobState.WAITING);

        cluster.timeline(
                job,
                1,
                10,
                0,
                3,
                List.of(
                        attempt("", 50, 90, Outcome.UNTAKEN),
                        attempt("a", 100, 300, Outcome.FINISHED),
                        attempt("b", 200, 400, Outcome.FINISHED),
                        attempt("a", 700, 0, Outcome.RUNNING)),
                50,
                400,
                450);
        assertThat(known().state()).isEqualTo(JobState.RUNNING);
        assertThat(story())
                .containsExactly(
                        "QUEUED 0-10",
                        "LINKING 10-50",
                        "WAITING 50-100",
                        "COMPILING 100-400",
                        "LINKING 400-450",
                        "WAITING 450-700",
                        "COMPILING 700-1000");
    }

    @Test
    void anOutageDoesNotCountAsRunningUnlessTheWorkerWentOn() {
        cluster.timeline(
                job,
                1,
                0,
                0,
                2,
                List.of(attempt("a", 20, 100, Outcome.FINISHED), attempt("a", 30, 0, Outcome.RUNNING)),
                20);
        cluster.timeline(job, 2, 800, 1, 1, List.of(attempt("b", 850, 900, Outcome.FINISHED)), 850, 900);
        cluster.end(job, Phase.SUCCEEDED, 900);
        assertThat(story())
                .containsExactly(
                        "LINKING 0-20",
                        "COMPILING 20-100",
                        "INTERRUPTED 100-800",
                        "LINKING 800-850",
                        "COMPILING 850-900");

        cluster.timeline(job, 2, 800, 1, 1, List.of(attempt("a", 790, 900, Outcome.FINISHED)), 850, 900);
        assertThat(story()).containsExactly("LINKING 0-20", "COMPILING 20-900");
    }

    @Test
    void aClientsClockThatIsAheadTakesNothingFromTheJobsTime() {
        cluster.timeline(job, 1, -500, 1, 0, List.of());
        cluster.end(job, Phase.SUCCEEDED, -400);
        assertThat(story()).containsExactly("LINKING -500--400");
    }

    @Test
    void aTaskCountsOnceHoweverOftenItsJobIsStarted() {
        cluster.timeline(job, 1, 0, 1, 4, List.of());
        cluster.timeline(job, 2, 100, 3, 4, List.of());
        cluster.timeline(job, 3, 200, 2, 0, List.of());
        assertThat(known().tally()).isEqualTo(new Tally(3, 4, 0, 0, 0, 0));
    }

    private Span attempt(String worker, long from, long to, Outcome outcome) {
        return span(job, "task", worker, from, to, outcome, "");
    }

    private KnownJob known() {
        return cluster.board().find(job.id()).orElseThrow();
    }

    private List<String> story() {
        long zero = job.submittedMillis();
        return JobDetail.of(known(), cluster, cluster.now).stretches().stream()
                .map(each -> each.activity() + " " + (each.startMillis() - zero) + "-" + (each.endMillis() - zero))
                .toList();
    }
}
