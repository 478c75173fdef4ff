package convoy.benchmarks.cluster;

import convoy.ops.testing.Address;
import convoy.ops.testing.Lab;
import convoy.ops.testing.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "design", description = "Times the same convoy design on two one-slot workers and on one.")
final class DesignScaling extends Campaign {
    private static final double TARGET = 1.7;
    private static final Path PROGRAMS = Lab.ROOT.resolve("benchmarks/programs");

    @Option(names = "--trials", description = "As for design (default: 100).")
    int trials = 100;

    @Option(names = "--program", description = "The kernel (default: fft), other than sort, which warms up.")
    String program = "fft";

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
            return timeIn(lab, workers);
        }
    }

    private double timeIn(Lab lab, int workers) throws InterruptedException {
        Address cluster = Address.unused();
        List<Node> nodes = new ArrayList<>(List.of(lab.clusterUp(cluster, "--coordinators", 0, "--workers", 0)));
        nodes.add(lab.service("coordinator", "coordinator", cluster));
        for (int worker = 0; worker < workers; worker++) {
            nodes.add(lab.service("worker-" + worker, "worker", cluster, "--slots", 1));
        }
        for (Node node : nodes) {
            node.awaitReady();
        }
        // Java compiles the services' code only once it has run for a while.
        design(lab, cluster, "warm-up", "sort", Math.max(8, trials / 4));
        CpuMeter cpu = new CpuMeter(nodes);
        long start = System.nanoTime();
        design(lab, cluster, "timed", program, trials);
        double seconds = Lab.secondsSince(start);
        say("%d workers: %.1f s; CPU time by process: %s", workers, seconds, cpu.byProcess());
        return seconds;
    }

    private static void design(Lab lab, Address cluster, String name, String program, int trials)
            throws InterruptedException {
        Node client = lab.convoy(
                "design-" + name,
                List.of("design", "-o", lab.path(name), "--max-luts", 3000, "--trials", trials),
                List.of("--cluster", cluster.kafka(), "--cache-dir", lab.path(name + "-cache")),
                List.of("--", PROGRAMS.resolve(program + ".c")));
        while (client.isAlive()) {
            Thread.sleep(50);
        }
        Lab.require(client.awaitExit() == 0, "design failed:\n" + String.join("\n", client.lines()));
    }
}
