package convoy.ops.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.cluster.ServiceThreads;
import convoy.cluster.child.ChildCommand;
import convoy.cluster.child.IsolatedJobStep;
import convoy.cluster.child.IsolatedTaskStep;
import convoy.cluster.kafka.Appender;
import convoy.cluster.kafka.LogEntry;
import convoy.cluster.kafka.TaskSource;
import convoy.cluster.kafka.Topic;
import convoy.cluster.zookeeper.Registry;
import convoy.common.cluster.message.Assignment;
import convoy.common.cluster.message.Attempt;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.Pool;
import convoy.common.cluster.message.Report;
import convoy.common.cluster.message.WorkerInfo;
import convoy.common.store.Cache;
import convoy.coordinator.service.Deadlines;
import convoy.ops.service.Services;
import convoy.ops.testing.SimpleSteps;
import convoy.worker.service.WorkerSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorkerFailureTest extends ClusterFixture {
    private static final Duration SHORT = Duration.ofMillis(500);

    @Test
    void aTaskLostBetweenDispatchAndPickUpIsPublishedAgain() throws InterruptedException {
        coordinator(SimpleSteps::link, settings(new Deadlines(SHORT, LONG, LONG, LONG, LONG)));
        JobId id = submit("one");
        try (TaskSource source = kafka.join(POOL, 1)) {
            impersonateWorker();
            swallow(source);
        }
        worker(1);
        assertThat(programOf(id)).isEqualTo("ONE");
        assertThat(retries("untaken")).isPositive();
    }

    @Test
    void aTaskThatKillsEveryWorkerFailsItsJobAndSparesTheRest() throws InterruptedException {
        coordinator(SimpleSteps::link, settings(new Deadlines(LONG, SHORT, LONG, LONG, LONG)));
        JobId id = submit("deadly");
        try (TaskSource source = kafka.join(POOL, 1)) {
            impersonateWorker();
            for (int victim = 0; victim < 5; victim++) {
                Attempt attempt = swallow(source).attempt();
                Appender.await(kafka.append(
                        kafka.log(Topic.RESULTS, 0),
                        "",
                        Messages.encode(new Report.Running(attempt, "victim" + victim))));
            }
            assertThat(errorOf(id)).contains("cannot compile deadly", "5 workers were lost");
        }
        worker(1);
        assertThat(programOf(submit("one"))).isEqualTo("ONE");
        assertThat(compiled).containsExactly("one");
    }

    @Test
    void aCrashCostsOneChildAndOutOfMemoryMovesToALargerClass() throws InterruptedException {
        coordinator(new IsolatedJobStep(child("jobs", 64)), settings(PATIENT));
        for (Pool pool : List.of(POOL, new Pool(SimpleSteps.BUILD, 256))) {
            worker(pool, 1, cache -> new IsolatedTaskStep(child("tasks", pool.memoryMiB()), cache));
        }
        eventually(() -> meters.get("convoy.fleet.slots").gauge().value() == 2);
        assertThat(programOf(submit("allocate 100"))).isEqualTo("ALLOCATE 100");
        assertThat(retries("crashed")).isEqualTo(1);

        assertThat(errorOf(submit("abort in main")))
                .contains(
                        "cannot compile abort in main",
                        "3 attempts: in function main: ",
                        "signal 6",
                        "LLVM ERROR: told to abort");
        assertThat(programOf(submit("one"))).isEqualTo("ONE");
    }

    @Test
    void aJobThatCrashesTheLinkerFailsAlone() throws InterruptedException {
        coordinator(new IsolatedJobStep(child("jobs", 64)), settings(PATIENT));
        worker(1);
        JobId innocent = submit("hold");
        eventually(() -> compiled.contains("hold"));
        assertThat(errorOf(submit("abort-link"))).contains("cannot link", "LLVM ERROR");
        release.countDown();
        assertThat(programOf(innocent)).isEqualTo("HOLD");
    }

    @Test
    void aStragglerIsHedgedOnAnotherWorker() throws InterruptedException {
        coordinator(SimpleSteps::link, settings(new Deadlines(SHORT, LONG, SHORT, LONG, LONG)));
        worker(2);
        JobId id = submit("hold");
        eventually(() -> compiled.contains("hold"));
        worker(POOL, 1, cache -> SimpleSteps::compile);
        assertThat(programOf(id)).isEqualTo("HOLD");
        assertThat(compiled).containsExactly("hold");
    }

    @Test
    void aDrainingWorkerFinishesItsTaskAndTakesNoOther() throws InterruptedException {
        coordinator();
        Services leaving = worker(2);
        JobId id = submit("hold");
        eventually(() -> compiled.contains("hold") && leaving.obstacles().isEmpty());
        Thread drain = ServiceThreads.start("drain", leaving::drain);
        eventually(() -> !leaving.obstacles().isEmpty());
        JobId later = submit("later");
        eventually(() -> client.status(later).note().contains("no worker"));
        assertThat(drain.isAlive()).isTrue();
        release.countDown();
        drain.join();
        leaving.close();
        assertThat(programOf(id)).isEqualTo("HOLD");
        assertThat(compiled).containsExactly("hold");
    }

    @Test
    void aTaskThatNeverEndsRunsIntoTheWorkersLimit() throws InterruptedException {
        coordinator();
        services()
                .addWorker(
                        Cache.NONE,
                        cache -> this::compile,
                        new WorkerSettings(POOL, 1, Duration.ofMillis(200), Duration.ofMillis(50)));
        assertThat(errorOf(submit("hold"))).contains("cannot compile hold", "longer than the worker's limit");
    }

    private static ChildCommand child(String role, int heapMiB) {
        return new ChildCommand(SimpleSteps.class, heapMiB, List.of(role));
    }

    private void impersonateWorker() throws InterruptedException {
        own(own(Registry.connect(servers.zooKeeper())).announce(new WorkerInfo("doomed", POOL, 1)));
    }

    /** Takes a task and does nothing about it. */
    private static Assignment swallow(TaskSource source) {
        List<LogEntry> taken = new ArrayList<>();
        eventually(() -> {
            source.offerNext(Duration.ofMillis(100), taken::add);
            return !taken.isEmpty();
        });
        return Messages.decode(taken.get(0).value(), Assignment.class);
    }
}
