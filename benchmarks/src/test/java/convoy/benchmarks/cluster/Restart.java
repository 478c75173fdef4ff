package convoy.benchmarks.cluster;

import convoy.common.cluster.message.JobId;
import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.ops.client.ConvoyClient;
import convoy.ops.testing.Address;
import convoy.ops.testing.Lab;
import convoy.ops.testing.Node;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "restart",
        description =
                "Kills 'cluster up' with a job queued, then a worker in the middle of it, and compares the bytes.")
final class Restart extends Campaign {
    @Option(names = "--files", description = "The size of the program (default: 20).")
    int files = 20;

    @Override
    void run(Lab lab) throws Exception {
        Workloads workloads = workloads(lab);
        Job job = workloads.large(files, 1);
        Address cluster = Address.unused();
        Node up = lab.clusterUp(cluster, "--workers", 0);
        JobId id = lab.client(cluster).submit(job, SUBMISSION);
        up.kill();
        up.start();
        up.awaitReady();

        ConvoyClient client = lab.client(cluster);
        lab.service("doomed", "worker", cluster, "--slots", 2)
                .awaitLine("finished after")
                .kill();
        Lab.require(!client.status(id).hasEnded(), "the job was done before the worker died; use more --files");
        lab.service("survivor", "worker", cluster, "--slots", 2);
        JobResult result = client.await(id);
        Lab.require(
                Workloads.hashOf(result).equals(workloads.compileHere(job)), "the bytes differ from a local compile's");
        say(
                "%d partitions gave the bytes of a local compile",
                result.statistics().partitions());
    }
}
