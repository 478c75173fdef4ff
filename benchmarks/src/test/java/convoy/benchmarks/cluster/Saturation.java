package convoy.benchmarks.cluster;

import convoy.common.cluster.message.JobId;
import convoy.ops.client.ConvoyClient;
import convoy.ops.testing.Address;
import convoy.ops.testing.Lab;
import convoy.ops.testing.Node;
import convoy.ops.testing.SimpleSteps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "saturation",
        description = "Measures how busy 150 slots stay when each task is a two-second sleep, and what a task costs.")
final class Saturation extends Campaign {
    private static final int WORKERS = 3;
    private static final int SLOTS = 150;
    private static final int TASK_MILLIS = 2000;
    private static final int TASKS_PER_JOB = 50;
    private static final int WARM_UP_JOBS = 12;
    private static final double TARGET = 0.9;

    @Option(names = "--jobs", description = "Of 50 tasks each (default: 60).")
    int jobs = 60;

    @Override
    void run(Lab lab) throws Exception {
        Address cluster = Address.unused();
        List<Node> servers = List.of(lab.clusterUp(cluster, "--coordinators", 0, "--workers", 0, "--shards", 2));
        List<Node> coordinators =
                List.of(lab.simpleService("coordinator0", cluster, 0), lab.simpleService("coordinator1", cluster, 0));
        List<Node> workers = new ArrayList<>();
        for (int i = 0; i < WORKERS; i++) {
            workers.add(
                    lab.simpleService("worker" + i, cluster, SLOTS / WORKERS).awaitReady());
        }
        ConvoyClient client = lab.client(cluster);
        runJobs(client, "warm", WARM_UP_JOBS);

        List<List<Node>> groups = List.of(servers, coordinators, workers);
        double[] before = groups.stream().mapToDouble(Saturation::cpuMillis).toArray();
        runJobs(client, "timed", jobs);
        double[] perTask = IntStream.range(0, groups.size())
                .mapToDouble(i -> (cpuMillis(groups.get(i)) - before[i]) / (jobs * TASKS_PER_JOB))
                .toArray();

        long[] starts = workers.stream()
                .flatMap(worker -> worker.lines().stream())
                .filter(line -> line.startsWith("began ") && line.contains("timed"))
                .mapToLong(line -> Long.parseLong(line.split(" ", -1)[1]))
                .sorted()
                .toArray();
        // From the first task's start to the last one's, after which there is nothing left to be busy with.
        long end = starts[starts.length - 1];
        double busy = Arrays.stream(starts)
                        .map(start -> Math.min(TASK_MILLIS, end - start))
                        .sum()
                / ((double) SLOTS * (end - starts[0]));
        say("%d tasks in %.1f s kept %d slots %.1f%% busy", starts.length, (end - starts[0]) / 1e3, SLOTS, 100 * busy);
        say(
                "CPU time for each task: %.1f ms in the broker, %.1f ms in coordinators, %.1f ms in workers",
                perTask[0], perTask[1], perTask[2]);
        Lab.require(starts.length == jobs * TASKS_PER_JOB, "some tasks ran twice");
        Lab.require(busy >= TARGET, "the target is 90%");
    }

    private static void runJobs(ConvoyClient client, String tag, int count) throws InterruptedException {
        List<JobId> ids = new ArrayList<>();
        for (int job = 0; job < count; job++) {
            String prefix = "sleep " + TASK_MILLIS + " " + tag + job + ".";
            ids.add(client.submit(
                    SimpleSteps.job(IntStream.range(0, TASKS_PER_JOB)
                            .mapToObj(task -> prefix + task)
                            .toArray(String[]::new)),
                    SUBMISSION));
        }
        for (JobId id : ids) {
            Workloads.hashOf(client.await(id));
        }
    }

    private static double cpuMillis(List<Node> nodes) {
        return 1000 * nodes.stream().mapToDouble(Node::cpuSeconds).sum();
    }
}
