package convoy.benchmarks.cluster;

import convoy.cluster.kafka.Kafka;
import convoy.common.ContentKey;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.JobStatus;
import convoy.common.job.Job;
import convoy.ops.client.ConvoyClient;
import convoy.ops.testing.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "network",
        description =
                "Cuts, thins and delays the links between hosts, and fills a broker's disk; each job must end once,"
                        + " with the bytes of a local compile. The hosts are network namespaces, so it needs root.")
final class NetworkChaos extends Campaign {
    /** Sessions last 6 s and a question to Kafka may take 10 s, so some faults outlast those and some do not. */
    private static final int MIN_FAULT_MILLIS = 3_000;

    private static final int MAX_FAULT_MILLIS = 25_000;

    /** Long enough for the first jobs of a batch to be running, and too short for the last to have ended. */
    private static final int MAX_LEAD_MILLIS = 1_000;

    /** A survivable fault lasts until its jobs have ended. They have stalled if none ends for this long. */
    private static final int STALL_SECONDS = 120;

    /** One job in so many belongs to the upgrade. */
    private static final int UPGRADE_SHARE = 5;

    @Option(names = "--jobs", description = "Default: 1000.")
    int jobCount = 1000;

    @Option(names = "--rounds", description = "Each round has one fault of each kind (default: 2).")
    int rounds = 2;

    @Option(names = "--seed", description = "Default: 1.")
    long seed = 1;

    @Option(names = "--only", paramLabel = "TEXT", description = "Leave out the faults whose description lacks this.")
    String only = "";

    @Option(
            names = "--upgrade-from",
            paramLabel = "CHECKOUT",
            description = "Begin with the release in this checkout, and upgrade it during the first fifth of the jobs.")
    @Nullable
    Path release;

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    private record Work(int number, Job job, ContentKey program) {}

    @Override
    public Integer call() throws Exception {
        if (Enclosure.isInside()) {
            Enclosure.endWithParent();
            return super.call();
        }
        if (release != null && !Files.isExecutable(release.resolve("convoy"))) {
            throw new ParameterException(spec.commandLine(), release + " is not a checkout of Convoy");
        }
        Optional<String> obstacle = Enclosure.obstacle();
        if (obstacle.isPresent()) {
            say("SKIPPED: %s", obstacle.get());
            return 0;
        }
        if (release == null) {
            say("the upgrade is left out, since there is no --upgrade-from");
        } else {
            // The launcher may have to build, which needs the machine's network.
            List<String> version = RollingUpgrade.launcher(release);
            version.add("--version");
            say("upgrading from %s", Lab.run(version.toArray(String[]::new)).strip());
        }
        return Enclosure.run(
                Campaigns.class, spec.root().commandLine().getParseResult().originalArgs());
    }

    @Override
    void run(Lab lab) throws Exception {
        Workloads workloads = workloads(lab);
        int upgradeJobs = release == null ? 0 : jobCount / UPGRADE_SHARE;
        Job caller = workloads.prepare(2, Files.writeString(lab.path("caller.c"), CheapJobs.CALLER));
        // A fault is mostly waiting, so the jobs for the later ones are compiled here meanwhile.
        ExecutorService preparer = Executors.newSingleThreadExecutor();
        lab.<AutoCloseable>own(preparer::shutdownNow);
        List<Future<Work>> work = IntStream.range(upgradeJobs, jobCount)
                .mapToObj(number -> preparer.submit(() -> {
                    Job job = CheapJobs.numbered(caller, number);
                    return new Work(number, job, workloads.compileHere(job));
                }))
                .toList();
        Installation cluster = new Installation(lab);
        List<NetworkFault> faults = new ArrayList<>();
        Random random = new Random(seed);
        for (int round = 0; round < rounds; round++) {
            faults.addAll(NetworkFault.round(cluster, random));
        }
        faults.removeIf(fault -> !fault.description().contains(only));
        Lab.require(!faults.isEmpty() && faults.size() <= work.size(), "there must be faults, and a job for each");

        long start = System.nanoTime();
        List<JobId> ids = new ArrayList<>();
        if (release != null) {
            ids.addAll(new RollingUpgrade(lab, cluster, release, upgradeJobs).run(workloads, machine));
        }
        Kafka kafka = cluster.connect();
        if (release == null) {
            cluster.startServices(cluster.workerHosts);
            cluster.startServices(cluster.coordinatorHosts);
        }
        ConvoyClient client = lab.client(cluster.address);
        for (int i = 0; i < faults.size(); i++) {
            List<Work> batch =
                    all(work.subList(work.size() * i / faults.size(), work.size() * (i + 1) / faults.size()));
            ids.addAll(compileDuring(faults.get(i), batch, client, random));
            cluster.brokers.awaitWhole();
            cluster.requireServicesAlive();
        }
        List<JobStatus> endings = Endings.requireOneEach(kafka, ids, status -> !isProbe(status));
        say(
                "%d jobs, %d faults, %.0f s: each ended once with the right bytes; %d were taken over while running",
                endings.size(),
                faults.size(),
                Lab.secondsSince(start),
                endings.stream().filter(status -> status.starts() > 1).count());
        cluster.requireHealthy("after the faults");
    }

    private static boolean isProbe(JobStatus status) {
        return status.request().name().equals("probe of cluster doctor");
    }

    /** Half of the jobs are under way when the fault begins, and the others are submitted into it. */
    private static List<JobId> compileDuring(NetworkFault fault, List<Work> batch, ConvoyClient client, Random random)
            throws IOException, InterruptedException {
        ExecutorService users = Executors.newCachedThreadPool();
        List<Future<JobId>> jobs = new ArrayList<>();
        batch.subList(0, batch.size() / 2).forEach(work -> jobs.add(users.submit(() -> compile(work, client))));
        Thread.sleep(random.nextInt(MAX_LEAD_MILLIS));
        fault.begin().run();
        long begin = System.nanoTime();
        batch.subList(jobs.size(), batch.size()).forEach(work -> jobs.add(users.submit(() -> compile(work, client))));
        users.shutdown();
        Thread.sleep(random.nextInt(MIN_FAULT_MILLIS, MAX_FAULT_MILLIS));
        boolean stalled = fault.survivable() && !awaitWhileEnding(users, jobs);
        long ended = countEnded(jobs);
        say(
                "%s for %.0f s: %d of %d jobs ended meanwhile",
                fault.description(), Lab.secondsSince(begin), ended, jobs.size());
        Lab.require(!stalled, "jobs stalled, though enough of the cluster was left to run them");
        fault.end().run();
        return all(jobs);
    }

    /** Returns whether all have ended. Judging by progress lets a slow machine pass. */
    private static boolean awaitWhileEnding(ExecutorService users, List<Future<JobId>> jobs)
            throws InterruptedException {
        long before;
        do {
            before = countEnded(jobs);
            if (users.awaitTermination(STALL_SECONDS, TimeUnit.SECONDS)) {
                return true;
            }
        } while (countEnded(jobs) > before);
        return false;
    }

    private static long countEnded(List<Future<JobId>> jobs) {
        return jobs.stream().filter(Future::isDone).count();
    }

    private static <T> List<T> all(List<Future<T>> futures) throws InterruptedException {
        List<T> values = new ArrayList<>();
        for (Future<T> future : futures) {
            try {
                values.add(future.get());
            } catch (ExecutionException e) {
                throw new AssertionError(String.valueOf(e.getCause()), e);
            }
        }
        return values;
    }

    /** No fault keeps the client from Kafka for a minute, so a wait must not fail. */
    private static JobId compile(Work work, ConvoyClient client) throws InterruptedException {
        JobId id = Chaos.submit(client, work.job(), work.number());
        Lab.require(Workloads.hashOf(client.await(id)).equals(work.program()), "job " + id + " has other bytes");
        return id;
    }
}
