package convoy.benchmarks.cluster;

import convoy.common.ContentKey;
import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.ops.client.ConvoyClient;
import convoy.ops.testing.Address;
import convoy.ops.testing.Lab;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "overhead",
        description = "Times small jobs that no cache has seen, through a warm cluster and in a warm process.")
final class Overhead extends Campaign {
    private static final int WARM_UP = 60;
    private static final int MEASURED = 41;
    private static final int LIMIT_MILLIS = 300;

    @Override
    void run(Lab lab) throws Exception {
        Workloads workloads = workloads(lab);
        Address cluster = Address.unused();
        lab.clusterUp(cluster);
        ConvoyClient client = lab.client(cluster);
        List<Double> local = new ArrayList<>();
        List<Double> remote = new ArrayList<>();
        for (int i = -WARM_UP; i < MEASURED; i++) {
            Job job = workloads.small(WARM_UP + i, 0);
            long start = System.nanoTime();
            ContentKey expected = workloads.compileHere(job);
            double here = Lab.secondsSince(start);
            start = System.nanoTime();
            JobResult result = client.await(client.submit(job, SUBMISSION));
            if (i >= 0) {
                remote.add(1000 * Lab.secondsSince(start));
                local.add(1000 * here);
            }
            Lab.require(Workloads.hashOf(result).equals(expected), "the bytes differ from a local compile's");
        }
        Collections.sort(local);
        Collections.sort(remote);
        double overhead = remote.get(MEASURED / 2) - local.get(MEASURED / 2);
        say(
                "median of %d jobs: %.0f ms here, %.0f ms through the cluster (slowest %.0f ms), %.0f ms more",
                MEASURED, local.get(MEASURED / 2), remote.get(MEASURED / 2), remote.get(MEASURED - 1), overhead);
        Lab.require(overhead <= LIMIT_MILLIS, "the limit is " + LIMIT_MILLIS + " ms");
    }
}
