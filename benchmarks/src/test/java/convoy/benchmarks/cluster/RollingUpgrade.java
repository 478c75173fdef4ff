package convoy.benchmarks.cluster;

import convoy.benchmarks.cluster.Network.Host;
import convoy.cluster.kafka.Kafka;
import convoy.common.ContentKey;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.JobStatus;
import convoy.common.job.Job;
import convoy.common.job.JobCodec;
import convoy.ops.client.ConvoyClient;
import convoy.ops.testing.Lab;
import convoy.ops.testing.Node;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Starts an installation with an earlier release, and replaces its services in the manual's order while that release's
 * client submits jobs. Each program must be that of a local compile by one build or the other, and so no mixture, and
 * that client must be able to fetch it.
 */
final class RollingUpgrade {
    /** One before the upgrade, and one before each of the four services is stopped. */
    private static final int BATCHES = 5;

    private final Lab lab;
    private final Installation cluster;
    private final Path release;
    private final int jobCount;
    private final Map<JobId, ContentKey> releasePrograms = new LinkedHashMap<>();
    private int batches;

    RollingUpgrade(Lab lab, Installation cluster, Path release, int jobCount) {
        this.lab = lab;
        this.cluster = cluster;
        this.release = release;
        this.jobCount = jobCount;
    }

    /** The release's launcher, without the settings that made this build's run a campaign. */
    static List<String> launcher(Path release, String... settings) {
        List<String> line = new ArrayList<>(List.of(
                "env",
                "--unset=CONVOY_MAIN_CLASS",
                "--unset=CONVOY_CLASSPATH",
                "CONVOY_JAVA_OPTS=-Xmx" + Installation.HEAP_MIB + "m"));
        line.addAll(List.of(settings));
        line.add(release.toAbsolutePath().resolve("convoy").toString());
        return line;
    }

    /** Leaves this build's services running, and returns the jobs, which have all ended. */
    Set<JobId> run(Workloads workloads, Path machine) throws IOException, InterruptedException, URISyntaxException {
        Node init = lab.start(
                "release-init",
                launcher(release),
                List.of("cluster", "init", "--cluster", cluster.address.kafka(), "--shards", Installation.SHARDS));
        Lab.require(init.awaitExit() == 0, "the release could not create its topics: " + init.lines());
        Process submitter = startSubmitter(machine);
        List<Node> coordinators = startRelease(cluster.coordinatorHosts);
        List<Node> workers = startRelease(cluster.workerHosts);
        ConvoyClient client = lab.client(cluster.address);
        BufferedReader replies = lab.own(submitter.inputReader(StandardCharsets.UTF_8));
        try (Writer requests = submitter.outputWriter(StandardCharsets.UTF_8)) {
            submitBatch(requests, replies);
            for (JobId id : releasePrograms.keySet()) {
                client.await(id);
            }
            cluster.requireHealthy("before the upgrade");
            cluster.startServices(cluster.workerHosts);
            for (int i = 0; i < coordinators.size(); i++) {
                submitBatch(requests, replies);
                stop(coordinators.get(i));
                cluster.startServices(List.of(cluster.coordinatorHosts.get(i)));
            }
            for (Node worker : workers) {
                submitBatch(requests, replies);
                stop(worker);
            }
        }
        // The last batch is still under way.
        cluster.addShard();
        check(client, cluster.connect(), workloads, replies);
        return releasePrograms.keySet();
    }

    private Process startSubmitter(Path machine) throws IOException, URISyntaxException {
        Path classes = Path.of(ReleaseClient.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        List<String> line =
                launcher(release, "CONVOY_CLASSPATH=" + classes, "CONVOY_MAIN_CLASS=" + ReleaseClient.class.getName());
        line.addAll(List.of(
                cluster.address.kafka().servers(), lab.path("release-cache").toString(), machine.toString()));
        line.add(Files.writeString(lab.path("release-caller.c"), CheapJobs.CALLER)
                .toString());
        line.add(String.valueOf(jobCount));
        return new ProcessBuilder(line)
                .redirectError(lab.path("release-client.log").toFile())
                .start();
    }

    private List<Node> startRelease(List<Host> hosts) throws InterruptedException {
        List<Node> nodes = new ArrayList<>();
        for (Host host : hosts) {
            String name = "release-" + host;
            nodes.add(host.lab()
                    .start(name, launcher(release), cluster.serviceArguments(host, name))
                    .awaitReady());
        }
        return nodes;
    }

    private void submitBatch(Writer requests, BufferedReader replies) throws IOException {
        batches++;
        while (releasePrograms.size() < jobCount * batches / BATCHES) {
            requests.append('\n').flush();
            String[] words = next(replies).split(" ", 2);
            releasePrograms.put(JobId.parse(words[0]), new ContentKey(words[1]));
        }
    }

    private static String next(BufferedReader replies) throws IOException {
        String reply = replies.readLine();
        if (reply == null) {
            throw new AssertionError("the release's client ended; see release-client.log");
        }
        return reply;
    }

    private static void stop(Node service) throws InterruptedException {
        Campaign.say("stopping %s", service);
        service.signal("TERM");
        Lab.require(service.awaitExit() == 0, service + " did not stop cleanly");
    }

    private void check(ConvoyClient client, Kafka kafka, Workloads workloads, BufferedReader fetched)
            throws IOException, InterruptedException {
        int byRelease = 0;
        int restarted = 0;
        for (Map.Entry<JobId, ContentKey> job : releasePrograms.entrySet()) {
            ContentKey program = Workloads.hashOf(client.await(job.getKey()));
            Lab.require(
                    program.hex().equals(next(fetched)), "the release's client got other bytes for " + job.getKey());
            if (program.equals(job.getValue())) {
                byRelease++;
                continue;
            }
            JobStatus status = client.status(job.getKey());
            Job stored =
                    JobCodec.decode(kafka.blobs().get(status.request().job()).orElseThrow(), Job.class);
            Lab.require(
                    program.equals(workloads.compileHere(stored)),
                    "job " + job.getKey() + " has neither build's bytes");
            restarted += status.starts() > 1 ? 1 : 0;
        }
        Campaign.say(
                "upgraded: the release compiled %d jobs and this build %d, of which %d were taken over while running",
                byRelease, jobCount - byRelease, restarted);
        Lab.require(restarted > 0, "no job was in flight during the upgrade; give more --jobs");
    }
}
