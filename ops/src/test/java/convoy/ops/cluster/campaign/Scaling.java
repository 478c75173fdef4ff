package convoy.ops.cluster.campaign;

import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.ops.client.ConvoyClient;
import java.util.ArrayList;
import java.util.List;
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
        Address servers = lab.servers(1);
        double one = time(lab, servers.in("one"), 1, warmUp, job);
        Address cluster = servers.in("two");
        double two = time(lab, cluster, 2, warmUp, job);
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

    /** From the first partition's being queued to the program's arrival, so reassembly counts against the speed-up. */
    private static double time(Lab lab, Address cluster, int workers, Job warmUp, Job job) throws InterruptedException {
        String name = cluster.kafka().namespace();
        List<Node> nodes = new ArrayList<>(List.of(lab.service(name + "-coordinator", "coordinator", cluster)));
        for (int i = 0; i < workers; i++) {
            nodes.add(lab.service(name + "-worker" + i, "worker", cluster, "--slots", 1)
                    .awaitReady());
        }
        ConvoyClient client = lab.client(cluster);
        Workloads.hashOf(client.await(client.submit(warmUp, SUBMISSION)));
        List<Long> compiling = new ArrayList<>();
        JobResult result = client.await(client.submit(job, SUBMISSION), status -> {
            if (status.step().equals("compile")) {
                compiling.add(System.nanoTime());
            }
        });
        Workloads.hashOf(result);
        double seconds = Lab.secondsSince(compiling.get(0));
        say(
                "%d worker(s): %d partitions in %.1f s, with %.1f s of the compiler's CPU time",
                workers,
                result.statistics().partitions(),
                seconds,
                result.statistics().codegen());
        nodes.forEach(Node::kill);
        return seconds;
    }
}
