package convoy.benchmarks.cluster;

import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.Log;
import convoy.cluster.kafka.Topic;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.TimelinePage;
import convoy.common.job.CodeOptions;
import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.ops.client.ConvoyClient;
import convoy.ops.testing.Address;
import convoy.ops.testing.Lab;
import convoy.ops.testing.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.LongStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "scaling",
        description = "Times code generation with two one-slot workers and with one, then rebuilds on a fresh worker.")
final class Scaling extends Campaign {
    private static final double TARGET = 1.7;

    /** Java compiles the services' code, and Kafka's, only once it has run some hundred times. */
    private static final int WARM_UP_JOBS = 100;

    @Option(names = "--files", description = "The size of the program (default: 100).")
    int files = 100;

    @Override
    void run(Lab lab) throws Exception {
        Workloads workloads = workloads(lab);
        Job job = workloads.large(files, 1);
        Address cluster = Address.unused();
        Node broker = lab.clusterUp(cluster, "--coordinators", 0, "--workers", 0);
        Node coordinator = lab.service("coordinator", "coordinator", cluster);
        Node first = lab.service("first-worker", "worker", cluster, "--slots", 1);
        Node second =
                lab.service("second-worker", "worker", cluster, "--slots", 1).awaitReady();
        first.awaitReady();
        ConvoyClient client = lab.client(cluster);
        Kafka kafka = lab.own(Kafka.connect(cluster.kafka()));
        warmUp(workloads, client);

        // A switch that means nothing to a TTA makes the same work new to every cache.
        CodeOptions renamed = job.codeOptions().without(List.of(CodeOptions.Step.VECTORIZATION));
        double two = time(
                "two workers",
                new Job(job.modules(), job.machine(), job.linkOptions(), renamed),
                client,
                kafka,
                List.of(broker, coordinator, first, second));
        second.signal("TERM");
        second.awaitExit();
        double one = time("one worker", job, client, kafka, List.of(broker, coordinator, first));
        say("two workers are %.2f times as fast as one", one / two);

        List.of(coordinator, first).forEach(Node::kill);
        lab.service("fresh-coordinator", "coordinator", cluster);
        lab.service("fresh-worker", "worker", cluster).awaitReady();
        JobResult.Statistics again =
                client.await(client.submit(job, SUBMISSION)).statistics();
        say(
                "a rebuild on a fresh coordinator and worker compiled %d and found %d",
                again.compiled() + again.libraryCompiled(), again.cached());
        Lab.require(
                again.cached() > 0 && again.compiled() + again.libraryCompiled() == 0,
                "the rebuild must compile nothing");
        Lab.require(one / two >= TARGET, "the target is " + TARGET + " times");
    }

    private void warmUp(Workloads workloads, ConvoyClient client) throws Exception {
        List<JobId> ids = new ArrayList<>(List.of(client.submit(workloads.large(files, 2), SUBMISSION)));
        for (int i = 0; i < WARM_UP_JOBS; i++) {
            ids.add(client.submit(workloads.small(i, 2), SUBMISSION));
        }
        for (JobId id : ids) {
            Workloads.hashOf(client.await(id));
        }
    }

    /** The seconds from the first task's start to the last one's end. */
    private static double time(String name, Job job, ConvoyClient client, Kafka kafka, List<Node> nodes)
            throws InterruptedException {
        CpuMeter cpu = new CpuMeter(nodes);
        long start = System.nanoTime();
        JobId id = client.submit(job, SUBMISSION);
        JobResult result = client.await(id);
        double whole = Lab.secondsSince(start);
        Workloads.hashOf(result);
        Lab.require(result.statistics().cached() == 0, "the timed job must find nothing in a cache");

        LongSummaryStatistics moments = spans(kafka, id).stream()
                .filter(span -> span.outcome() == TimelinePage.Outcome.FINISHED)
                .flatMapToLong(span -> LongStream.of(span.startMillis(), span.endMillis()))
                .summaryStatistics();
        double seconds = (moments.getMax() - moments.getMin()) / 1e3;
        say(
                "%s: %d partitions in %.1f s, the whole job in %.1f s",
                name, result.statistics().partitions(), seconds, whole);
        say(
                "  CPU time: %.1f s in the compiler; by process, %s",
                result.statistics().codegen(), cpu.byProcess());
        return seconds;
    }

    private static List<TimelinePage.Span> spans(Kafka kafka, JobId id) {
        Log state = kafka.log(Topic.STATE, id.shard());
        List<TimelinePage.Span> spans = new ArrayList<>();
        kafka.read(reader -> reader.scan(state, id.stateOffset(), reader.visibleEnd(state), entry -> {
            if (TimelinePage.Key.tryParse(entry.key())
                    .filter(key -> key.job().equals(id))
                    .isPresent()) {
                spans.addAll(Messages.decode(entry.value(), TimelinePage.class).spans());
            }
        }));
        return spans;
    }
}
