package convoy.benchmarks.cluster;

import convoy.common.cluster.message.JobId;
import convoy.ops.client.ConvoyClient;
import convoy.ops.testing.Address;
import convoy.ops.testing.Lab;
import convoy.ops.testing.Node;
import convoy.ops.testing.SimpleSteps;
import picocli.CommandLine.Command;

@Command(name = "failover", description = "Times how long work stops when a worker, and then a leader, is killed.")
final class Failover extends Campaign {
    private static final int LIMIT_SECONDS = 15;

    @Override
    void run(Lab lab) throws Exception {
        Address cluster = lab.servers(1);
        Node leader = lab.simpleService("leader", cluster, 0).awaitLine("leading shard");
        lab.simpleService("standby", cluster, 0).awaitReady();
        Node doomed = lab.simpleService("doomed", cluster, 1).awaitReady();
        ConvoyClient client = lab.client(cluster);

        // A first task, as slow as the second, keeps that from counting as a straggler.
        client.await(client.submit(SimpleSteps.job("sleep 5000 pace"), SUBMISSION));
        Node spare = lab.simpleService("spare", cluster, 1).awaitReady();
        JobId id = client.submit(SimpleSteps.job("sleep 5000 held"), SUBMISSION);
        Lab.await("the task to begin", () -> doomed.hasPrinted("began.*held") || spare.hasPrinted("began.*held"));
        boolean first = doomed.hasPrinted("began.*held");
        long killed = System.nanoTime();
        (first ? doomed : spare).kill();
        (first ? spare : doomed).awaitLine("began.*held");
        double afterWorker = Lab.secondsSince(killed);
        Workloads.hashOf(client.await(id));
        say("a killed worker's task began again after %.1f s", afterWorker);

        killed = System.nanoTime();
        leader.kill();
        Workloads.hashOf(client.await(client.submit(SimpleSteps.job("new"), SUBMISSION)));
        double afterLeader = Lab.secondsSince(killed);
        say("a job submitted as the leader was killed was done after %.1f s", afterLeader);
        Lab.require(Math.max(afterWorker, afterLeader) <= LIMIT_SECONDS, "the limit is " + LIMIT_SECONDS + " s");
    }
}
