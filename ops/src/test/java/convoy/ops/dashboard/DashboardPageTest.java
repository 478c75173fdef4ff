package convoy.ops.dashboard;

import static convoy.ops.dashboard.StagedCluster.span;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.cluster.message.JobRequest;
import convoy.common.cluster.message.JobStatus.Phase;
import convoy.common.cluster.message.TimelinePage.Outcome;
import convoy.common.cluster.message.TimelinePage.Span;
import convoy.common.job.Diagnostic;
import convoy.common.testing.Browser;
import convoy.ops.embedded.Loopback;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;

/** The page in Chromium. It leaves screenshots in {@code target/screenshots}. */
@Timeout(120)
class DashboardPageTest {
    private static final List<String> WORKERS = List.of("rack1-4117-9c02be", "rack2-3960-51f7aa", "rack3-812-e04d13");
    private static Browser browser;

    private final StagedCluster cluster = new StagedCluster();
    private Site site;

    @BeforeAll
    static void startBrowser() throws IOException {
        browser = Browser.start();
        browser.resize(1440, 1000);
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void leave() {
        browser.open(URI.create("about:blank"));
        site.close();
        browser.errors();
    }

    @Test
    void anEmptyClusterSaysWhatToDoAndThePageFollowsItLive() throws IOException {
        open("");
        assertThat(browser.texts(".empty strong"))
                .containsExactly("No jobs yet", "The queue is empty", "No worker is running");
        browser.screenshot("dashboard-empty");

        JobRequest.Submit job = cluster.submit("fir.c for dsp.adf", "firmware", 0, 0);
        await("#jobs .badge", "queued");
        cluster.end(job, Phase.SUCCEEDED, 0);
        cluster.problem = "cannot reach Kafka";
        await("#jobs .badge", "succeeded");
        await("#problem", "cannot reach Kafka");
        assertThat(browser.errors()).isEmpty();
        assertThat(
                        browser.run(
                                "return performance.getEntriesByType('resource').every(e => e.name.startsWith(location.origin))"))
                .isEqualTo(true);

        site.close();
        await("#problem", "The service does not answer. This is what it last said.");
        assertThat(browser.texts("#jobs .badge")).containsExactly("succeeded");
    }

    @Test
    void aBusyClusterShowsItsQueueItsWorkersAndEachJobsTimeline() throws IOException {
        addHistory(60);
        JobRequest.Submit job = cluster.submit("decoder.c and 99 more for wide.adf", "firmware", 0, 14_000);
        List<Span> spans = new ArrayList<>();
        Random random = new Random(2);
        for (int slot = 0; slot < 10; slot++) {
            for (long from = 1500 + 90L * slot, to; from < 14_000; from = to + 30) {
                to = from + 900 + random.nextInt(2600);
                spans.add(span(
                        job,
                        "idct_" + spans.size() + ", unpack and 12 more",
                        WORKERS.get(slot / 4),
                        from,
                        to,
                        to < 14_000 ? Outcome.FINISHED : Outcome.RUNNING,
                        ""));
            }
        }
        cluster.timeline(job, 1, 400, 12, 88, spans);
        cluster.run(
                job,
                1,
                spans.size() + 2,
                100,
                new Diagnostic(Diagnostic.Severity.WARNING, "bits.c:41: the constant 0x1ffffffff loses bits"));
        cluster.queue(cluster.submit("fir.c for small.adf", "research", 0, 9000));
        cluster.queue(cluster.submit("fft.c for small.adf", "research", 0, 8000));
        cluster.queue(cluster.submit("release firmware", "nightly", 5, 1000));
        open("");

        assertThat(browser.texts("#jobs tbody a")).startsWith(job.name(), "release firmware", "fir.c for small.adf");
        assertThat(browser.texts(".figure strong")).startsWith("3", "10 of 12");
        assertThat(browser.texts("#queue tbody td:first-child")).containsExactly("nightly+5", "firmware", "research");
        assertThat(browser.texts(".worker .line:nth-child(2)"))
                .containsExactly("4 of 4 busy", "4 of 4 busy", "2 of 4 busy");
        browser.screenshot("dashboard-busy");

        browser.element("#jobs tbody td").click();
        await("#job h2", job.name());
        assertThat(browser.texts(".lane:not(.axis) > :first-child")).isEqualTo(WORKERS);
        assertThat(browser.texts(".track .bar")).hasSameSizeAs(spans);
        assertThat(browser.texts(".track .bar.running")).hasSize(10);
        assertThat(browser.texts(".lane:not(.axis) .track"))
                .as("a row for each slot")
                .hasSize(10);
        assertThat(browser.texts("pre.warning")).singleElement().asString().contains("loses bits");
        browser.screenshot("dashboard-timeline");
        browser.element("body").sendKeys(Keys.ESCAPE);
        await("#job h2");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void aFailedJobShowsItsErrorsAndItsRetries() throws IOException {
        addHistory(5);
        JobRequest.Submit job = cluster.submit("viterbi.c and 3 more for dsp.adf", "firmware", 0, 60_000);
        String reason = "in function trellis: the compiler ran out of memory, with a heap of 2048 MiB";
        cluster.timeline(
                job,
                1,
                100,
                3,
                4,
                List.of(
                        span(job, "main, report", WORKERS.get(0), 700, 2900, Outcome.FINISHED, ""),
                        span(
                                job,
                                "branch_metrics",
                                WORKERS.get(2),
                                800,
                                9800,
                                Outcome.LOST,
                                "worker " + WORKERS.get(2) + " fell silent"),
                        span(job, "trellis, survivors", WORKERS.get(1), 750, 8000, Outcome.CRASHED, reason),
                        span(job, "traceback", WORKERS.get(0), 8200, 0, Outcome.RUNNING, "")));
        cluster.timeline(
                job,
                2,
                15_000,
                4,
                3,
                List.of(
                        span(job, "branch_metrics", WORKERS.get(0), 15_600, 18_000, Outcome.SHARED, ""),
                        span(job, "trellis, survivors", WORKERS.get(1), 15_600, 23_000, Outcome.CRASHED, reason),
                        span(job, "trellis, survivors", WORKERS.get(0), 23_100, 31_000, Outcome.CRASHED, reason)));
        cluster.end(
                job,
                Phase.FAILED,
                31_100,
                new Diagnostic(Diagnostic.Severity.WARNING, "viterbi.c:88: the constant 0x1ffffffff loses bits"),
                Diagnostic.error("cannot compile trellis, survivors: gave up after 3 attempts: " + reason));
        open("#job=" + job.id());

        assertThat(browser.texts(".diagnostics b")).containsExactly("error", "warning");
        assertThat(browser.texts("dd")).contains("7 of 14 tasks", "3 crashed, 1 lost");
        assertThat(browser.texts(".retries tr")).hasSize(4);
        assertThat(browser.texts(".track .bar.withdrawn")).containsExactly("traceback");
        assertThat(browser.texts(".figure strong")).last().isEqualTo("4");
        browser.screenshot("dashboard-failed");
        assertThat(browser.errors()).isEmpty();

        cluster.expire(job);
        await("#job h2", "No such job is known here; it may have expired.\n");
    }

    @Test
    void aThousandRowsAreListedAndTheRestCanBeFound() throws IOException {
        addHistory(1200);
        cluster.end(cluster.submit("Needle & co", "firmware", 0, 7_200_000), Phase.CANCELLED, 10);
        open("");

        assertThat(browser.texts("#jobs .badge")).hasSize(1000).doesNotContain("cancelled");
        assertThat(browser.texts(".more")).singleElement().asString().contains("1,000 of 1,201");
        browser.run("document.getElementById('jobs').scrollTop = 1e6");
        browser.screenshot("dashboard-1000-rows");

        browser.element("#search").sendKeys("e & c");
        await("#jobs tbody a", "Needle & co");
        browser.element("#states a[href*=failed]").click();
        await("#jobs .empty strong", "No job matches");
        assertThat(browser.errors()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<script>document.title='x'</script><img src=x onerror=alert(1)>",
                "=1+1\" onclick='x' &amp; #job=1"
            })
    void namesStayText(String name) {
        cluster.addWorker(name, 1);
        JobRequest.Submit job = cluster.submit(name, name, 0, 1000);
        cluster.timeline(job, 1, 0, 0, 1, List.of(span(job, name, name, 0, 900_000, Outcome.CRASHED, name)));
        cluster.run(job, 1, 0, 1, new Diagnostic(Diagnostic.Severity.WARNING, name));
        open("#job=" + job.id());

        for (String place : List.of(
                "#jobs tbody a",
                "#queue a",
                ".worker strong",
                "#job h2",
                "dd",
                ".lane > div",
                ".track .bar",
                ".retries td")) {
            assertThat(browser.texts(place)).as(place).contains(name);
        }
        assertThat(browser.texts("pre")).containsExactly("warning" + name);
        assertThat(browser.texts("main script, main img, [onclick]")).isEmpty();
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void itAsksForTheTokenAndKeepsItOutOfTheAddress(@TempDir Path directory) throws IOException {
        cluster.submit("private.c", "firmware", 0, 0);
        site = Site.of(new Dashboard(
                cluster,
                AccessControl.of(
                        Loopback.socket(0),
                        Files.writeString(directory.resolve("token"), "made-up-token-0123456789"))));
        browser.open(site.uri(""));
        await("#pulse", "locked");
        browser.element("#token").sendKeys("made-up-token-", Keys.ENTER);
        Awaitility.await()
                .pollInSameThread()
                .until(() -> browser.element("#refused").isDisplayed());
        browser.screenshot("dashboard-token");

        browser.element("#token").sendKeys("0123456789", Keys.ENTER);
        await("#jobs tbody a", "private.c");
        assertThat(browser.run("return location.href")).isEqualTo(site.uri("").toString());
    }

    private void addHistory(int jobs) {
        WORKERS.forEach(worker -> cluster.addWorker(worker, 4));
        Random random = new Random(1);
        for (int i = 0; i < jobs; i++) {
            String name = List.of("fir.c", "fft.c and 2 more", "aes.c", "jpeg.c and 14 more")
                            .get(i % 4) + " for variant-" + i + ".adf";
            JobRequest.Submit job = cluster.submit(
                    name, List.of("firmware", "research", "nightly").get(i % 3), 0, 20_000 + random.nextInt(1_700_000));
            cluster.timeline(job, 1, 30, 3 + random.nextInt(20), random.nextInt(8), List.of());
            if (i % 17 == 16) {
                cluster.end(
                        job,
                        Phase.FAILED,
                        300,
                        Diagnostic.error("aes.c: undefined symbol 'sbox', needed by 'encrypt'"));
            } else {
                cluster.end(job, Phase.SUCCEEDED, 300 + random.nextInt(12_000));
            }
        }
    }

    private void open(String fragment) {
        site = Site.of(new Dashboard(cluster, Site.local()));
        browser.open(site.uri(fragment));
        await("#pulse", "live");
    }

    private static void await(String selector, String... texts) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(50))
                .pollDelay(Duration.ZERO)
                .pollInSameThread()
                .untilAsserted(() -> assertThat(browser.texts(selector)).containsExactly(texts));
    }
}
