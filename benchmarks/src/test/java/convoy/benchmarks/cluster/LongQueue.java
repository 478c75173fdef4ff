package convoy.benchmarks.cluster;

import convoy.common.cluster.message.JobId;
import convoy.ops.client.ConvoyClient;
import convoy.ops.testing.Address;
import convoy.ops.testing.Lab;
import convoy.ops.testing.Node;
import convoy.ops.testing.SimpleSteps;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "queue", description = "Queues 10,000 jobs on a coordinator with a 1 GB heap, and overtakes them.")
final class LongQueue extends Campaign {
    private static final int SUBMITTING_THREADS = 16;

    /** A job that overtakes still waits for what was published before it came. */
    private static final int MAX_FINISHED_MEANWHILE = 20;

    @Option(names = "--jobs", description = "Default: 10000.")
    int jobs = 10_000;

    @Override
    void run(Lab lab) throws Exception {
        Address cluster = lab.servers(1);
        Node coordinator = lab.simpleService("coordinator", cluster, 0).awaitReady();
        ConvoyClient client = lab.client(cluster);
        long start = System.nanoTime();
        List<Callable<JobId>> submissions = IntStream.range(0, jobs)
                .<Callable<JobId>>mapToObj(i -> () -> client.submit(SimpleSteps.job("sleep 500 " + i), SUBMISSION))
                .toList();
        for (Future<JobId> accepted :
                Executors.newFixedThreadPool(SUBMITTING_THREADS).invokeAll(submissions)) {
            accepted.get();
        }
        say("%d jobs were accepted in %.0f s", jobs, Lab.secondsSince(start));
        Node worker = lab.simpleService("worker", cluster, 2).awaitLine("finished after");

        long before = begun(worker);
        start = System.nanoTime();
        Workloads.hashOf(client.await(client.submit(SimpleSteps.job("urgent"), SUBMISSION.withPriority(1))));
        long meanwhile = begun(worker) - before - 1;
        say("an urgent job was done after %.1f s, in which %d others began", Lab.secondsSince(start), meanwhile);

        // The histogram collects garbage first, and ends with the total of instances and bytes.
        String[] words = Lab.run(Lab.tool("jcmd"), "" + coordinator.pid(), "GC.class_histogram")
                .strip()
                .split("\\s+", -1);
        long unfinished =
                client.list().stream().filter(status -> !status.hasEnded()).count();
        say(
                "with %d jobs unfinished, the coordinator's heap holds %d MB",
                unfinished, Long.parseLong(words[words.length - 1]) >> 20);
        Lab.require(meanwhile <= MAX_FINISHED_MEANWHILE, "the urgent job did not overtake");
    }

    private static long begun(Node worker) {
        return worker.lines().stream().filter(line -> line.startsWith("began ")).count();
    }
}
