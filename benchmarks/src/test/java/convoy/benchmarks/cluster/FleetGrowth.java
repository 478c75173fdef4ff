package convoy.benchmarks.cluster;

import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.TopicLayout;
import convoy.ops.client.ConvoyClient;
import convoy.ops.testing.Address;
import convoy.ops.testing.Lab;
import convoy.ops.testing.Node;
import convoy.ops.testing.SimpleSteps;
import convoy.ops.testing.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "fleet",
        description = "Measures the bytes and CPU time of a task, which is a sleep, as the fleet grows. Needs Linux.")
final class FleetGrowth extends Campaign {
    private static final double TARGET = 1.3;
    private static final int SHARDS = 2;
    private static final int TASKS_PER_JOB = 32;

    /** Enough for the JIT compiler, whose work would otherwise count against the smallest fleet. */
    private static final int WARM_UP_TASKS = 256;

    @Option(names = "--workers", split = ",", description = "The sizes, ascending (default: 16,64,256).")
    List<Integer> sizes = List.of(16, 64, 256);

    @Option(names = "--task-millis", description = "The mean sleep (default: 8000).")
    int taskMillis = 8000;

    @Option(names = "--rounds", description = "Tasks that are measured for each worker (default: 4).")
    int rounds = 4;

    private final SplittableRandom random = new SplittableRandom(1);
    private int submitted;

    private record Cost(double bytes, double millis) {
        static Cost of(List<Node> nodes) throws IOException {
            long bytes = 0;
            for (Node node : nodes) {
                bytes += Files.readAllLines(Path.of("/proc", String.valueOf(node.pid()), "io")).stream()
                        .filter(line -> line.matches("[rw]char: .*"))
                        .mapToLong(line -> Long.parseLong(line.substring(line.indexOf(' ') + 1)))
                        .sum();
            }
            return new Cost(
                    (double) bytes,
                    1000 * nodes.stream().mapToDouble(Node::cpuSeconds).sum());
        }
    }

    @Override
    void run(Lab lab) throws Exception {
        Address cluster = Address.unused();
        Node zooKeeper = lab.java("zookeeper", TestNode.class, "zookeeper", lab.path("zookeeper"), cluster.port() + 1);
        Node broker = broker(lab, cluster);
        zooKeeper.awaitReady();
        Kafka.connect(cluster.kafka(), new TopicLayout(SHARDS, 0, TopicLayout.DEFAULT.cacheBytes()))
                .close();
        Path wanted = Files.write(lab.path("wanted"), new byte[sizes.get(0)]);
        Node workers = lab.through("env", "_JAVA_OPTIONS=-Xmx3g")
                .java("workers", FleetWorkers.class, cluster.kafka(), cluster.zooKeeper(), wanted);
        Map<String, List<Node>> roles = new LinkedHashMap<>();
        roles.put("workers", List.of(workers));
        roles.put(
                "coordinators",
                List.of(lab.simpleService("coordinator0", cluster, 0), lab.simpleService("coordinator1", cluster, 0)));
        roles.put("broker", List.of(broker));
        roles.put("ZooKeeper", List.of(zooKeeper));
        ConvoyClient client = lab.client(cluster);
        submit(client, WARM_UP_TASKS, 0);
        awaitBegun(workers, submitted);

        List<Map<String, Cost>> costs = new ArrayList<>();
        for (int size : sizes) {
            Files.write(wanted, new byte[size]);
            // Those that have joined are kept busy, since hundreds of idle workers would poll this one host to a halt.
            while (!workers.lines().contains("workers " + size)) {
                Lab.require(workers.isAlive(), "the workers' process has ended");
                submit(client, begun(workers) + size - submitted, taskMillis);
                Thread.sleep(1000);
            }
            // A round before, for all to get a task, and two after, so that the queue never runs dry while it is
            // measured.
            int from = begun(workers) + size;
            submit(client, from + (rounds + 2) * size - submitted, taskMillis);
            awaitBegun(workers, from);
            costs.add(measure(size, workers, roles));
        }
        roles.keySet().forEach(role -> {
            Cost small = costs.get(0).get(role);
            Cost large = costs.get(costs.size() - 1).get(role);
            double bytes = large.bytes() / small.bytes();
            double time = large.millis() / small.millis();
            say("%s: bytes %.2f times, CPU time %.2f times", role, bytes, time);
            Lab.require(bytes <= TARGET && time <= TARGET, "the target is " + TARGET + " times");
        });
    }

    /** A lone broker, with Kafka's default heartbeat, since it shares its host with the whole fleet. */
    static Node broker(Lab lab, Address cluster) throws InterruptedException {
        return lab.java(
                        "broker",
                        TestNode.class,
                        "broker",
                        lab.path("broker"),
                        cluster.port(),
                        cluster.port() + 2,
                        "group.share.heartbeat.interval.ms=5000")
                .awaitReady();
    }

    private Map<String, Cost> measure(int size, Node workers, Map<String, List<Node>> roles)
            throws IOException, InterruptedException {
        Map<String, Cost> before = new LinkedHashMap<>();
        for (Map.Entry<String, List<Node>> role : roles.entrySet()) {
            before.put(role.getKey(), Cost.of(role.getValue()));
        }
        long start = System.nanoTime();
        int first = begun(workers);
        awaitBegun(workers, Math.min(first + rounds * size, submitted));
        int tasks = begun(workers) - first;
        say(
                "%d workers, %d tasks, slots %.0f%% busy; for each task:",
                size, tasks, tasks * (taskMillis / 10.0) / (size * Lab.secondsSince(start)));
        Map<String, Cost> each = new LinkedHashMap<>();
        for (Map.Entry<String, Cost> role : before.entrySet()) {
            Cost now = Cost.of(roles.get(role.getKey()));
            Cost cost = new Cost(
                    (now.bytes() - role.getValue().bytes()) / tasks,
                    (now.millis() - role.getValue().millis()) / tasks);
            say("  %-12s %7.0f bytes %6.2f ms", role.getKey(), cost.bytes(), cost.millis());
            each.put(role.getKey(), cost);
        }
        return each;
    }

    /** The sleeps differ, so that the workers do not move in step. */
    private void submit(ConvoyClient client, int tasks, int meanMillis) {
        for (int left = tasks; left > 0; left -= TASKS_PER_JOB) {
            String[] modules = IntStream.range(submitted, submitted + TASKS_PER_JOB)
                    .mapToObj(task -> "sleep " + (meanMillis / 2 + random.nextInt(meanMillis + 1)) + " " + task)
                    .toArray(String[]::new);
            client.submit(SimpleSteps.job(modules), SUBMISSION);
            submitted += TASKS_PER_JOB;
        }
    }

    private static int begun(Node workers) {
        return (int) workers.lines().stream()
                .filter(line -> line.startsWith("began "))
                .count();
    }

    private static void awaitBegun(Node workers, int tasks) throws InterruptedException {
        Lab.await(tasks + " tasks to begin", () -> begun(workers) >= tasks);
    }
}
