package convoy.ops.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.cluster.Endpoint;
import convoy.common.testing.Browser;
import convoy.common.testing.Slow;
import convoy.ops.embedded.Loopback;
import convoy.ops.testing.Address;
import convoy.ops.testing.Lab;
import convoy.ops.testing.Node;
import convoy.ops.testing.TestNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * The page while Kafka, ZooKeeper, two coordinators and a worker, each a process of its own, are killed or paused. Every
 * test leaves the cluster whole for the next.
 */
@Slow
@Timeout(value = 15, unit = TimeUnit.MINUTES)
class DashboardOutagesTest {
    private static final String JOB = "sharpen";

    /** On a busy machine, a process takes minutes to start. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    @RegisterExtension
    final Page page = new Page(PATIENCE);

    private static Browser browser;
    private static Lab lab;
    private static Address cluster;
    private static Node broker;
    private static Node zooKeeper;
    private static Node first;
    private static URI firstSite;
    private static URI secondSite;

    @BeforeAll
    static void startClusterWithOneJob(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) throws Exception {
        browser = Page.browser();
        lab = new Lab(directory);
        int port = Address.freeBlock();
        cluster = new Address(Endpoint.of(Loopback.address(port)), Endpoint.of(Loopback.address(port + 1)));
        broker = lab.java("broker", TestNode.class, "broker", lab.path("broker"), port, port + 2);
        zooKeeper = lab.java("zookeeper", TestNode.class, "zookeeper", lab.path("zookeeper"), port + 1);
        broker.awaitReady();
        run("init", "cluster", "init", "--cluster", cluster.kafka(), "--shards", 2);
        first = lab.service("first", "coordinator", cluster, "--http", port + 3);
        Node second = lab.service("second", "coordinator", cluster, "--http", port + 4);
        firstSite = URI.create("http://" + Loopback.address(port + 3));
        secondSite = URI.create("http://" + Loopback.address(port + 4));
        submit(JOB);
        first.awaitReady();
        second.awaitReady();

        Page page = new Page(PATIENCE);
        openJob(page, firstSite);
        page.awaitPart(".banner.stalled", "No worker is running");
        page.awaitPart(".legend", "waiting for a worker");
        browser.screenshot("outage-no-worker");
        lab.service("worker", "worker", cluster, "--slots", 1).awaitReady();
        page.await("#job .badge", "succeeded");
        browser.screenshot("outage-none");
    }

    @AfterAll
    static void stopCluster() {
        if (lab != null) {
            lab.close();
        }
    }

    @Test
    void withoutKafkaItKeepsTheJobsAndNamesTheCauseAlsoAcrossARestart() throws Exception {
        openJob(page, firstSite);
        broker.kill();
        page.awaitPart(".banner", "Kafka");
        assertShowsTheJobButNotAsLive("outage-kafka");

        first.kill();
        page.awaitPart(".banner", "The service does not answer");
        first.start();
        page.awaitPart(".banner", "reach Kafka");
        assertShowsTheJobButNotAsLive("outage-kafka-restarted");

        // From here on, note any moment in which the page denies the job.
        browser.run(
                "window.denials = []; new MutationObserver(() => /No jobs|No such job/.test(document.body.textContent)"
                        + " && denials.push(document.body.textContent)).observe(document.body, {subtree: true, childList: true, characterData: true})");
        broker.start();
        broker.awaitReady();
        first.awaitReady();
        page.await("#pulse", "live");
        assertThat(browser.run("return denials")).isEqualTo(List.of());
    }

    @Test
    void withoutZooKeeperANewJobWaitsAndRunsWhenItIsBack() throws Exception {
        openJob(page, secondSite);
        zooKeeper.kill();
        page.awaitPart(".banner", "ZooKeeper");
        // The leaders go on until their sessions have run out.
        Lab.await("the leaders to step down", () -> leadsNothing(firstSite) && leadsNothing(secondSite));
        submit("later");
        page.awaitPart("#jobs tbody a", "later");
        page.await("#jobs .badge", "waiting", "succeeded");
        assertShowsTheJobButNotAsLive("outage-zookeeper");

        zooKeeper.start();
        page.await("#jobs .badge", "succeeded", "succeeded");
        page.await("#pulse", "live");
    }

    @Test
    void aPausedCoordinatorsPageGoesStaleAndTheOthersGoesOn() throws Exception {
        openJob(page, firstSite);
        first.signal("STOP");
        try {
            page.awaitPart(".banner", "The service does not answer");
            assertShowsTheJobButNotAsLive("outage-paused");
            browser.inNewTab(() -> {
                openJob(page, secondSite);
                page.await("#pulse", "live");
            });
        } finally {
            first.signal("CONT");
        }
        page.await("#pulse", "live");
    }

    private static void assertShowsTheJobButNotAsLive(String screenshot) throws IOException {
        assertThat(browser.texts("#pulse")).doesNotContain("live");
        assertThat(browser.texts("#jobs tbody a")).contains(JOB);
        assertThat(browser.texts("#job h2")).containsExactly(JOB);
        browser.screenshot(screenshot);
    }

    private static boolean leadsNothing(URI site) {
        try (InputStream metrics = site.resolve("/metrics").toURL().openStream()) {
            return new String(metrics.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .noneMatch(line -> line.startsWith("convoy_shards_led") && !line.endsWith(" 0.0"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void openJob(Page page, URI site) {
        browser.open(site);
        page.awaitPart("#jobs tbody a", JOB);
        browser.element("#jobs td[title=" + JOB + "] a").click();
        page.awaitPart("#job dt", "Waited");
    }

    private static void submit(String name) throws InterruptedException {
        Path source = Lab.ROOT.resolve("examples/tutorial/sharpen.c");
        run(
                name,
                "submit",
                "--cluster",
                cluster.kafka(),
                "--cache-dir",
                lab.path("cache"),
                "--name",
                name,
                "-a",
                Lab.MACHINE,
                source);
    }

    private static void run(String name, Object... arguments) throws InterruptedException {
        Node command = lab.convoy(name, arguments);
        assertThat(command.awaitExit()).as("%s", command.lines()).isZero();
    }
}
