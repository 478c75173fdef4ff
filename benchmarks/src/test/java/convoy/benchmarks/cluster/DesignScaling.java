package convoy.benchmarks.cluster;

import convoy.explore.design.Designer;
import convoy.ops.testing.Address;
import convoy.ops.testing.Lab;
import convoy.ops.testing.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "design", description = "Times the same convoy design on two one-slot workers and on one.")
final class DesignScaling extends Campaign {
    private static final double TARGET = 1.7;
    private static final int WARM_UP_TRIALS = 25;
    private static final Path PROGRAMS = Lab.ROOT.resolve("benchmarks/programs");

    @Option(names = "--trials", description = "As for design.")
    int trials = Designer.DEFAULT_TRIALS;

    @Option(
            names = "--apart",
            description =
                    "Imitate three hosts, which take turns at the cores: one for each worker, and one for the rest.")
    boolean apart;

    @Parameters(
            paramLabel = "PROGRAM",
            description = "After --, the options and files of cc (default: the fft kernel).")
    List<String> program = List.of(PROGRAMS.resolve("fft.c").toString());

    @Override
    void run(Lab lab) throws Exception {
        double two = time(lab, 2);
        double one = time(lab, 1);
        say("two workers are %.2f times as fast as one", one / two);
        Lab.require(
                Arrays.equals(
                        Files.readAllBytes(lab.path("2/timed/best.adf")),
                        Files.readAllBytes(lab.path("1/timed/best.adf"))),
                "both must find the same machine");
        Lab.require(one / two >= TARGET, "the target is " + TARGET + " times");
    }

    /** Each count has a cluster of its own, since the second search would find the first one's work in any cache. */
    private double time(Lab parent, int workers) throws IOException, InterruptedException {
        try (Lab lab = new Lab(Files.createDirectories(parent.path(String.valueOf(workers))))) {
            return timeIn(apart ? lab.through("setsid") : lab, workers);
        }
    }

    private double timeIn(Lab lab, int count) throws InterruptedException {
        Address cluster = Address.unused();
        List<Node> others = new ArrayList<>(List.of(lab.clusterUp(cluster, "--coordinators", 0, "--workers", 0)));
        others.add(lab.service("coordinator", "coordinator", cluster).awaitReady());
        List<Node> workers = new ArrayList<>();
        while (workers.size() < count) {
            workers.add(lab.service("worker-" + workers.size(), "worker", cluster, "--slots", 1)
                    .awaitReady());
        }
        // Java compiles the services' code only once it has run for a while.
        finish(design(lab, cluster, "warm-up", List.of(PROGRAMS.resolve("sort.c")), WARM_UP_TRIALS));

        CpuMeter cpu =
                new CpuMeter(Stream.concat(others.stream(), workers.stream()).toList());
        long start = System.nanoTime();
        Node client = design(lab, cluster, "timed", program, trials);
        others.add(client);
        try (Turns unused =
                apart ? new Turns(lab, List.of(others, workers.subList(0, 1), workers.subList(1, count))) : null) {
            double choosing = finish(client);
            double seconds = Lab.secondsSince(start);
            say("%d workers: %.1f s; CPU time by process: client %.1f, %s", count, seconds, choosing, cpu.byProcess());
            return seconds;
        }
    }

    private static Node design(Lab lab, Address cluster, String name, List<?> program, int trials) {
        return lab.convoy(
                "design-" + name,
                List.of("design", "-o", lab.path(name), "--max-luts", 3000, "--trials", trials),
                List.of("--cluster", cluster.kafka(), "--cache-dir", lab.path(name + "-cache")),
                List.of("--", program));
    }

    /** Returns the client's CPU time, which can be asked only while it lives. */
    private static double finish(Node client) throws InterruptedException {
        double cpuSeconds = 0;
        while (client.isAlive()) {
            cpuSeconds = Math.max(cpuSeconds, client.cpuSeconds());
            Thread.sleep(250);
        }
        Lab.require(client.awaitExit() == 0, "design failed:\n" + String.join("\n", client.lines()));
        return cpuSeconds;
    }
}
