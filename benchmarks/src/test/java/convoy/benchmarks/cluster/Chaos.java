package convoy.benchmarks.cluster;

import convoy.cluster.ServiceThreads;
import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.TopicLayout;
import convoy.common.ContentKey;
import convoy.common.cluster.ClusterException;
import convoy.common.cluster.Endpoint;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.JobStatus;
import convoy.common.job.Job;
import convoy.ops.client.ConvoyClient;
import convoy.ops.embedded.Loopback;
import convoy.ops.testing.Address;
import convoy.ops.testing.Lab;
import convoy.ops.testing.Node;
import convoy.ops.testing.TestNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "chaos",
        description = "Kills and pauses everything in turn; each job must end once, with the bytes of a local compile.")
final class Chaos extends Campaign {
    private static final int SHARDS = 2;

    /** The session is 6 s, so some pauses outlast it and some do not. */
    private static final int MAX_PAUSE_MILLIS = 12_000;

    @Option(names = "--jobs", description = "Default: 500.")
    int jobCount = 500;

    @Option(names = "--rounds", description = "Each round kills and pauses each kind of process once (default: 5).")
    int rounds = 5;

    @Option(names = "--seed", description = "Default: 1.")
    long seed = 1;

    /** Processes of one kind. Only one of them is hurt at a time, but different kinds may be at once. */
    private record Kind(List<Node> nodes, ServiceThreads.Body recovery) {}

    private record Fault(Kind kind, Node victim, boolean kill, int millis, int gapMillis) {}

    @Override
    void run(Lab lab) throws Exception {
        Workloads workloads = workloads(lab);
        List<Job> jobs = new ArrayList<>();
        List<ContentKey> expected = new ArrayList<>();
        for (int i = 0; i < jobCount; i++) {
            jobs.add(workloads.small(i, 2));
            expected.add(workloads.compileHere(jobs.get(i)));
        }
        int zooKeeperPort = Address.freeBlock();
        Node zooKeeper = lab.java("zookeeper", TestNode.class, "zookeeper", lab.path("zookeeper"), zooKeeperPort);
        TestBrokers brokers = new TestBrokers(lab);
        Address cluster = new Address(brokers.endpoint(), Endpoint.of(Loopback.address(zooKeeperPort)));
        Kafka kafka =
                lab.own(Kafka.connect(cluster.kafka(), new TopicLayout(SHARDS, 3, TopicLayout.DEFAULT.cacheBytes())));
        zooKeeper.awaitReady();
        List<Node> coordinators = new ArrayList<>();
        List<Node> workers = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            coordinators.add(
                    lab.service("coordinator" + i, "coordinator", cluster).awaitReady());
        }
        for (int i = 0; i < 3; i++) {
            workers.add(
                    lab.service("worker" + i, "worker", cluster, "--slots", 1).awaitReady());
        }
        List<Fault> faults = schedule(List.of(
                new Kind(coordinators, () -> {}),
                new Kind(workers, () -> {}),
                new Kind(List.of(zooKeeper), () -> {}),
                new Kind(brokers.nodes(), brokers::awaitWhole)));

        long start = System.nanoTime();
        ConvoyClient client = lab.client(cluster);
        List<JobId> ids = submitDuring(faults, jobs, client);
        for (int i = 0; i < jobCount; i++) {
            Lab.require(
                    Workloads.hashOf(client.await(ids.get(i))).equals(expected.get(i)),
                    "job " + ids.get(i) + " has other bytes");
        }
        List<JobStatus> endings = Endings.requireOneEach(kafka, ids);
        say(
                "%d jobs, %d faults, %.0f s: each ended once with the right bytes; %d were taken over while running",
                jobCount,
                faults.size(),
                Lab.secondsSince(start),
                endings.stream().filter(status -> status.starts() > 1).count());
    }

    private List<Fault> schedule(List<Kind> kinds) {
        Random random = new Random(seed);
        List<Fault> faults = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            List<Fault> batch = new ArrayList<>();
            for (Kind kind : kinds) {
                for (boolean kill : List.of(true, false)) {
                    Node victim = kind.nodes().get(random.nextInt(kind.nodes().size()));
                    batch.add(new Fault(
                            kind,
                            victim,
                            kill,
                            random.nextInt(1000, kill ? 4000 : MAX_PAUSE_MILLIS),
                            random.nextInt(2000, 8000)));
                }
            }
            Collections.shuffle(batch, random);
            faults.addAll(batch);
        }
        return faults;
    }

    /** A batch of jobs goes in just before each fault, so that the fault meets work in progress. */
    private List<JobId> submitDuring(List<Fault> faults, List<Job> jobs, ConvoyClient client) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        Map<Kind, Future<?>> healing = new HashMap<>();
        List<Future<JobId>> accepted = new ArrayList<>();
        for (int i = 0; i < faults.size(); i++) {
            Fault fault = faults.get(i);
            if (healing.containsKey(fault.kind())) {
                healing.get(fault.kind()).get();
            }
            while (accepted.size() < jobs.size() * (i + 1) / faults.size()) {
                int number = accepted.size();
                accepted.add(threads.submit(() -> submit(client, jobs.get(number), number)));
            }
            Thread.sleep(fault.gapMillis() / 8);
            healing.put(fault.kind(), threads.submit(() -> inflict(fault)));
            Thread.sleep(fault.gapMillis());
        }
        for (Future<?> healed : healing.values()) {
            healed.get();
        }
        List<JobId> ids = new ArrayList<>();
        for (Future<JobId> id : accepted) {
            ids.add(id.get());
        }
        return ids;
    }

    /** Repeats a submission that fails, as the manual advises. */
    static JobId submit(ConvoyClient client, Job job, int number) throws InterruptedException {
        for (int tries = 1; ; tries++) {
            try {
                return client.submit(job, SUBMISSION.withRequestId("job " + number));
            } catch (ClusterException e) {
                Lab.require(tries < 30, "job " + number + " was not accepted: " + e.getMessage());
                Thread.sleep(1000);
            }
        }
    }

    private static Fault inflict(Fault fault) throws InterruptedException {
        Node victim = fault.victim();
        say("%s %s for %d ms", fault.kill() ? "killing" : "pausing", victim, fault.millis());
        victim.signal(fault.kill() ? "KILL" : "STOP");
        Thread.sleep(fault.millis());
        if (fault.kill()) {
            victim.awaitExit();
            victim.start();
            victim.awaitReady();
        } else {
            victim.signal("CONT");
        }
        fault.kind().recovery().run();
        return fault;
    }
}
