package convoy.ops.cli.cluster;

import static convoy.common.Plurals.count;

import convoy.cluster.kafka.Findings;
import convoy.cluster.kafka.Inspection;
import convoy.cluster.zookeeper.Registry;
import convoy.cluster.zookeeper.Roster;
import convoy.cluster.zookeeper.Staffing;
import convoy.common.cluster.ClusterException;
import convoy.common.cluster.Endpoint;
import convoy.common.cluster.Problem;
import convoy.common.cluster.message.WorkerInfo;
import convoy.ops.client.ConvoyClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code convoy cluster doctor}. */
@Command(
        name = "doctor",
        description = "Checks a cluster and sends a probe job through it. Exits with 1 if there is a problem.",
        footerHeading = "%nExample:%n",
        footer = "  convoy cluster doctor --cluster localhost:9092 --zookeeper localhost:9093")
public final class ClusterDoctorCommand extends ConnectingCommand {
    @Option(
            names = "--zookeeper",
            paramLabel = "HOST:PORT",
            description = "Also check ZooKeeper, and the leaders and workers that it lists.")
    private @Nullable String zooKeeper;

    @Option(
            names = "--zookeeper-config",
            paramLabel = "FILE",
            description = "ZooKeeper client properties, for TLS and SASL.")
    private @Nullable Path zooKeeperSettings;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            converter = DurationConverter.class,
            description = "How long the probe job may take (default: 1m).")
    private Duration timeout = Duration.ofMinutes(1);

    private final List<Problem> problems = new ArrayList<>();

    @Override
    public Integer call() throws InterruptedException {
        Endpoint kafka = kafka();
        Endpoint registry = zooKeeper == null ? null : kafkaOptions.endpoint(zooKeeper, zooKeeperSettings, command());
        int shards = checkKafka(kafka);
        if (registry == null) {
            print("ZooKeeper, leaders, workers: not checked without --zookeeper");
        } else {
            checkZooKeeper(registry, shards);
        }
        if (problems.stream().anyMatch(Problem::stopsWork)) {
            print("probe job: not sent, since it could not run");
        } else {
            probe(kafka);
        }
        print(problems.isEmpty() ? "no problem found" : count(problems.size(), "problem") + " found");
        return problems.isEmpty() ? 0 : 1;
    }

    /** Returns the number of shards, or 0 if it is not known. */
    private int checkKafka(Endpoint kafka) {
        try {
            Inspection inspection = Inspection.of(kafka);
            for (Findings findings : inspection.findings()) {
                show(
                        findings.subject(),
                        findings.unchecked().isEmpty() ? "ok" : "no problem seen",
                        findings.problems());
                findings.unchecked().forEach(what -> print("  not checked: " + printable(what)));
            }
            return inspection.shards();
        } catch (ClusterException e) {
            show("brokers", e, "check --cluster and --kafka-config, and that the brokers run");
            return 0;
        }
    }

    private void checkZooKeeper(Endpoint endpoint, int shards) throws InterruptedException {
        try (Registry registry = Registry.connect(endpoint);
                Roster roster = registry.watchWorkers()) {
            Map<Integer, String> leaders = registry.leaders(shards);
            List<WorkerInfo> workers = roster.workers();
            int slots = workers.stream().mapToInt(WorkerInfo::slots).sum();
            print("ZooKeeper: ok");
            show(
                    "leaders",
                    shards == 0 ? "not checked, since the shards are not known" : "ok, " + count(shards, "shard"),
                    Staffing.ofLeaders(leaders, shards));
            show(
                    "workers and builds",
                    "ok, " + count(workers.size(), "worker") + " with " + count(slots, "slot"),
                    Staffing.ofBuilds(workers, leaders));
        } catch (ClusterException e) {
            show("ZooKeeper", e, "check --zookeeper and --zookeeper-config, and that most of its servers run");
        }
    }

    private void probe(Endpoint kafka) throws InterruptedException {
        try (ConvoyClient client = ConvoyClient.connect(kafka)) {
            show("probe job", "ok", ProbeJob.send(client, timeout));
        } catch (ClusterException e) {
            show("probe job", e, "run this as a user who has a client's rights in ops/deploy/acls.txt");
        }
    }

    private void show(String subject, ClusterException failure, String remedy) {
        show(subject, "", List.of(Problem.stopping(String.valueOf(failure.getMessage()), remedy)));
    }

    private void show(String subject, String ifWell, List<Problem> found) {
        print(subject + ": " + (found.isEmpty() ? ifWell : count(found.size(), "problem")));
        for (Problem problem : found) {
            print("  problem: " + printable(problem.cause()));
            print("  remedy:  " + printable(problem.remedy()));
        }
        problems.addAll(found);
    }
}
