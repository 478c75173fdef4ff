package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import convoy.common.testing.Slow;
import convoy.ops.embedded.Loopback;
import convoy.ops.testing.Address;
import convoy.ops.testing.Lab;
import convoy.ops.testing.Node;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The commands as a user runs them, with the real compiler and with services in processes of their own. */
@Timeout(300)
class ClusterCommandsTest {
    @TempDir
    Path directory;

    private Lab lab;
    private List<Object> demo;

    @BeforeEach
    void openLab() throws IOException {
        lab = new Lab(directory);
        try (Stream<Path> files = Files.list(Invocation.ROOT.resolve("examples/demo"))) {
            demo = List.of(
                    "--partitions",
                    4,
                    files.filter(file -> file.toString().endsWith(".c"))
                            .sorted()
                            .toList());
        }
    }

    @AfterEach
    void closeLab() {
        lab.close();
    }

    @Test
    @Slow
    void theEmbeddedClusterRunsTheDemoAndSaysNothingElse() throws Exception {
        Node cc = lab.convoy(
                "cc",
                "cc",
                "--cluster",
                "embedded",
                "-a",
                Invocation.DSP,
                "--cache-dir",
                Invocation.CACHE,
                demo,
                "--run");
        assertThat(cc.awaitExit()).as("%s", cc.lines()).isZero();
        assertThat(cc.lines())
                .filteredOn(line -> !line.startsWith("Picked up JAVA_TOOL_OPTIONS"))
                .isEqualTo(Files.readAllLines(Invocation.ROOT.resolve("examples/demo/expected.txt")));
    }

    @Test
    void aJobSurvivesItsClusterAndItsWorkerAndGivesTheBytesOfALocalCompile() throws Exception {
        Address cluster = Address.unused();
        List<Object> at = List.of("--cluster", cluster.kafka());
        // Nothing listens on this block of ports. The refusal takes ten seconds, so it runs beside the rest.
        Node stray = lab.convoy("stray", "status", "--cluster", Address.unused().kafka());
        Node up = lab.clusterUp(cluster, "--workers", 0);

        Invocation submitted = Invocation.of(
                "submit", at, "-a", Invocation.DSP, "--cache-dir", Invocation.CACHE, "--name", "<\"\u001b>", demo);
        assertThat(submitted.output()).as(submitted.errors()).matches("0-\\d+-[0-9a-f]{16}\\R");
        String id = submitted.output().strip();
        up.kill();
        up.start();
        up.awaitReady();
        Lab.await(
                "the job to miss its workers",
                () -> status(at, id).get("note").asText().startsWith("no worker"));
        assertThat(status(at, id).get("name").asText()).isEqualTo("<\"\u001b>");
        assertThat(Invocation.of("status", at).output()).contains(id).doesNotContain("\u001b");

        Node interrupted = lab.convoy(
                "interrupted",
                "cc",
                at,
                "-a",
                Invocation.DSP,
                "--cache-dir",
                Invocation.CACHE,
                "-O1",
                demo,
                "-o",
                lab.path("never.tpef"));
        Lab.await(
                "a second job",
                () -> Invocation.of("status", at).output().lines().count() == 3);
        interrupted.signal("TERM");
        Lab.await("the cancellation", () -> Invocation.of("status", at).output().contains("cancelled"));

        Node sweep = lab.convoy(
                        "sweep",
                        "sweep",
                        "-a",
                        Invocation.DSP,
                        at,
                        "--cache-dir",
                        lab.path("sweep-cache"),
                        "--",
                        "-O1",
                        demo)
                .awaitLine("note: waiting for the cluster: no worker");
        sweep.signal("TERM");
        sweep.awaitExit();

        lab.service("doomed", "worker", cluster, "--slots", 2)
                .awaitLine("finished after")
                .kill();
        Node worker = lab.service("survivor", "worker", cluster, "--slots", 1).awaitReady();
        assertThat(Invocation.of("wait", at, id, "-o", lab.path("remote.tpef")).status())
                .isZero();
        assertThat(Invocation.cc(demo, "-o", lab.path("local.tpef")).status()).isZero();
        assertThat(lab.path("remote.tpef")).hasSameBinaryContentAs(lab.path("local.tpef"));

        // Other threads, another order of work, and not one key may differ.
        assertThat(Invocation.cc(at, demo, "-j", 1, "-v", "-o", lab.path("again.tpef"))
                        .errors())
                .contains("partitions: 0 compiled", "library: 0 compiled");
        Path trained = Files.writeString(lab.path("trained.c"), ProfileCommandsTest.PROGRAM);
        String trainedId = Invocation.of(
                        "submit", at, "-a", Invocation.DSP, "--cache-dir", Invocation.CACHE, "--pgo", trained)
                .succeeded()
                .output()
                .strip();
        Invocation.of("wait", at, trainedId, "-o", lab.path("remote.tpef")).succeeded();
        Invocation.cc(trained, "--pgo", "-o", lab.path("local.tpef")).succeeded();
        assertThat(lab.path("remote.tpef")).hasSameBinaryContentAs(lab.path("local.tpef"));

        assertThat(get(cluster, "ready")).isEqualTo("ready\n");
        assertThat(get(cluster, "")).contains("<title>Convoy</title>");
        assertThat(get(cluster, "metrics"))
                .contains("convoy_jobs_ended_total{outcome=\"succeeded\"", "convoy_cache_lookups_total");
        assertThat(up.lines()).anyMatch(line -> line.contains("job " + id + ": succeeded"));
        assertThat(Invocation.of("cluster", "init", at, "--shards", 2).output()).contains("shards: 2");
        assertThat(up.lines()).noneMatch(line -> line.contains("Expected partition"));
        for (Node service : List.of(worker, up)) {
            service.signal("TERM");
            assertThat(service.awaitExit()).isZero();
        }
        assertThat(stray.awaitExit()).isEqualTo(1);
        assertThat(stray.lines()).last().asString().startsWith("convoy: error: cannot reach Kafka at");
    }

    @Test
    void wrongUsageIsRefusedBeforeAnyConnection() {
        Object unused = Address.unused().kafka();
        assertThat(List.of(
                        Invocation.of("status", "--cluster", "no-port"),
                        Invocation.of("wait", "--cluster", unused, "not-an-id"),
                        Invocation.of("cancel", "--cluster", unused),
                        Invocation.of("cluster", "up", "--port", 70_000, "--data", directory),
                        Invocation.of(
                                "coordinator", "--cluster", unused, "--zookeeper", unused, "--retention", "soon")))
                .allMatch(refused -> refused.status() == 2 && refused.errors().startsWith("convoy: error: "));
    }

    private static JsonNode status(List<Object> at, String id) {
        try {
            return new ObjectMapper()
                    .readTree(Invocation.of("status", at, "--json", id).output());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String get(Address cluster, String page) throws IOException {
        try (InputStream body = URI.create("http://" + Loopback.address(cluster.port() + 3) + "/" + page)
                .toURL()
                .openStream()) {
            return new String(body.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
