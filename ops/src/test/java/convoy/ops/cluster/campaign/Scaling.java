package convoy.ops.cluster.campaign;

import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.ops.client.ConvoyClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "scaling",
        description = "Times code generation with one one-slot worker and with two, then rebuilds on a fresh worker.")
final class Scaling extends Campaign {
    private static final double TARGET = 1.7;

    @Option(names = "--files", description = "The size of the program (default: 100).")
    int files = 100;

    @Override
    void run(Lab lab) throws Exception {
        Workloads workloads = workloads(lab);
        Job warmUp = workloads.large(Math.max(2, files / 10), 2);
        Job job = workloads.large(files, 1);
        Address servers = Address.unused();
        Node broker = lab.clusterUp(servers, "--coordinators", 0, "--workers", 0);
        double one = time(lab, broker, servers.in("one"), 1, warmUp, job);
        Address cluster = servers.in("two");
        double two = time(lab, broker, cluster, 2, warmUp, job);
        say("two workers are %.2f times as fast as one", one / two);

        lab.service("fresh-coordinator", "coordinator", cluster);
        lab.service("fresh-worker", "worker", cluster).awaitReady();
        ConvoyClient client = lab.client(cluster);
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

    /** From the first partition's being queued to the start of reassembly. The cutting of later ones falls within that. */
    private static double time(Lab lab, Node broker, Address cluster, int workers, Job warmUp, Job job)
            throws InterruptedException {
        String name = cluster.kafka().namespace();
        List<Node> nodes = new ArrayList<>(List.of(lab.service(name + "-coordinator", "coordinator", cluster)));
        for (int i = 0; i < workers; i++) {
            nodes.add(lab.service(name + "-worker" + i, "worker", cluster, "--slots", 1)
                    .awaitReady());
        }
        ConvoyClient client = lab.client(cluster);
        Workloads.hashOf(client.await(client.submit(warmUp, SUBMISSION)));
        List<Node> all = Stream.concat(Stream.of(broker), nodes.stream()).toList();
        double[] before = all.stream().mapToDouble(Node::cpuSeconds).toArray();
        Map<String, Long> began = new HashMap<>();
        JobResult result = client.await(
                client.submit(job, SUBMISSION),
                status -> began.putIfAbsent(status.hasEnded() ? "reassemble" : status.step(), System.nanoTime()));
        Workloads.hashOf(result);
        double seconds = (began.get("reassemble") - began.get("compile")) / 1e9;
        say(
                "%d worker(s): %d partitions in %.1f s, the program after %.1f s, with %.1f s of the compiler's CPU time",
                workers,
                result.statistics().partitions(),
                seconds,
                Lab.secondsSince(began.get("compile")),
                result.statistics().codegen());
        for (int i = 0; i < all.size(); i++) {
            say("  %s used %.1f s of CPU time", all.get(i), all.get(i).cpuSeconds() - before[i]);
        }
        nodes.forEach(Node::kill);
        return seconds;
    }
}
