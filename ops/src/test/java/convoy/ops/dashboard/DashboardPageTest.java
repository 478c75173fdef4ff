package convoy.ops.dashboard;

import static convoy.ops.dashboard.StagedCluster.span;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.cluster.Problem;
import convoy.common.cluster.message.JobRequest;
import convoy.common.cluster.message.JobStatus.Phase;
import convoy.common.cluster.message.TimelinePage.Outcome;
import convoy.common.cluster.message.TimelinePage.Span;
import convoy.common.job.Diagnostic;
import convoy.common.testing.Browser;
import convoy.ops.embedded.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;

/** The page in Chromium. It leaves screenshots in {@code target/screenshots}. */
@Timeout(120)
class DashboardPageTest {
    private static final List<String> WORKERS = List.of("rack1-4117-9c02be", "rack2-3960-51f7aa", "rack3-812-e04d13");

    @RegisterExtension
    final Page page = new Page();

    private final Browser browser = Page.browser();
    private final StagedCluster cluster = new StagedCluster();
    private Site site;

    @AfterEach
    void closeSite() {
        if (site != null) {
            site.close();
        }
    }

    @Test
    void anEmptyClusterSaysWhatToDoAndThePageFollowsItLive() throws IOException {
        open("");
        assertThat(browser.texts(".empty strong"))
                .containsExactly("No jobs yet", "The queue is empty", "No worker is running");
        assertThat(browser.texts(".footnote"))
                .singleElement()
                .asString()
                .contains("An error in C", "nothing shows here");
        browser.screenshot("dashboard-empty");

        JobRequest.Submit job = cluster.submit("fir.c for dsp.adf", "firmware", 0, 0);
        page.await("#jobs .badge", "waiting");
        cluster.end(job, Phase.SUCCEEDED, 0);
        cluster.problem = "cannot reach Kafka";
        page.await("#jobs .badge", "succeeded");
        page.await(".banner", "Cannot reach Kafka.");
        assertThat(browser.errors()).isEmpty();
        assertThat(
                        browser.run(
                                "return performance.getEntriesByType('resource').every(e => e.name.startsWith(location.origin))"))
                .isEqualTo(true);

        site.close();
        page.awaitPart(".banner", "The service does not answer. The page shows the cluster as of");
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
        cluster.timeline(job, 1, 400, 12, 88, spans, 1300);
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
        assertThat(browser.texts(".figure strong")).startsWith("3", "3");
        assertThat(browser.texts(".figure .quiet")).contains(" 10 of 12 slots busy");
        assertThat(browser.texts("#queue tbody td:first-child")).containsExactly("nightly+5", "firmware", "research");
        assertThat(browser.texts(".worker .line:nth-child(2)"))
                .containsExactly("4 of 4 busy", "4 of 4 busy", "2 of 4 busy");
        browser.screenshot("dashboard-busy");

        browser.element("#jobs tbody td").click();
        page.await("#job h2", job.name());
        assertThat(browser.texts(".lane:not(.axis, .whole) > :first-child")).isEqualTo(WORKERS);
        assertThat(browser.texts(".track .bar")).hasSameSizeAs(spans);
        assertThat(browser.texts(".track .bar.running")).hasSize(10);
        assertThat(browser.texts(".lane:not(.axis, .whole) .track"))
                .as("a row for each slot")
                .hasSize(10);
        assertThat(browser.texts("pre.warning")).singleElement().asString().contains("loses bits");
        browser.screenshot("dashboard-timeline");
        browser.element("body").sendKeys(Keys.ESCAPE);
        page.await("#job h2");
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
                        span(job, "traceback", WORKERS.get(0), 8200, 0, Outcome.RUNNING, "")),
                600);
        cluster.timeline(
                job,
                2,
                15_000,
                4,
                3,
                List.of(
                        span(job, "branch_metrics", WORKERS.get(0), 15_600, 18_000, Outcome.SHARED, ""),
                        span(job, "trellis, survivors", WORKERS.get(1), 15_600, 23_000, Outcome.CRASHED, reason),
                        span(job, "trellis, survivors", WORKERS.get(0), 23_100, 31_000, Outcome.CRASHED, reason)),
                15_500,
                31_000);
        cluster.end(
                job,
                Phase.FAILED,
                31_100,
                new Diagnostic(Diagnostic.Severity.WARNING, "viterbi.c:88: the constant 0x1ffffffff loses bits"),
                Diagnostic.error("cannot compile trellis, survivors: gave up after 3 attempts: " + reason));
        open("#job=" + job.id());

        assertThat(browser.texts(".diagnostics b")).containsExactly("error", "warning");
        assertThat(browser.texts("dd")).contains("3 of 7 tasks", "3 crashed, 1 lost");
        assertThat(browser.texts(".retries tr")).hasSize(4);
        assertThat(browser.texts(".track .bar.withdrawn")).containsExactly("traceback");
        assertThat(browser.texts(".figure strong")).last().isEqualTo("4");
        browser.screenshot("dashboard-failed");
        assertThat(browser.errors()).isEmpty();

        cluster.expire(job);
        page.await("#job h2", "No such job is known here; it may have expired.");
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
        page.await("#jobs tbody a", "Needle & co");
        browser.element("#states a[href*=failed]").click();
        page.await("#jobs .empty strong", "No job matches");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void withoutWorkersItWarnsAtTheTopAndTheJobIsWaiting() throws IOException {
        JobRequest.Submit job = cluster.submit("fir.c for dsp.adf", "firmware", 0, 20_000);
        cluster.timeline(job, 1, 100, 0, 2, List.of(), 900);
        cluster.run(job, 1, 0, 2);
        cluster.problems.add(Problem.risk("the topics have one replica", "add brokers"));
        cluster.problems.add(Problem.stopping("no worker is running", "start 'convoy worker'"));
        open("#job=" + job.id(), "stalled");

        assertThat(browser.texts(".banner"))
                .containsExactly(
                        "No worker is running. Start 'convoy worker'.", "The topics have one replica. Add brokers.");
        assertThat(browser.texts(".figure h2, .figure strong")).startsWith("Waiting", "1", "Workers", "0");
        assertThat(browser.texts("#states a")).contains("waiting 1", "running 0");
        page.await("#job .warn", "Waiting: no worker has taken its tasks yet");
        assertThat(browser.texts(".badge")).containsExactly("waiting", "waiting");
        assertThat(page.fact("Ran")).isEqualTo("800 ms");
        browser.screenshot("dashboard-no-workers");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void waitingForAWorkerCountsAsWaitingAndTheTimelineLabelsIt() throws IOException {
        JobRequest.Submit job = cluster.submit("fir.c for dsp.adf", "firmware", 0, 60_000);
        cluster.timeline(
                job,
                1,
                113,
                0,
                1,
                List.of(span(job, "fir", WORKERS.get(0), 33_000, 36_000, Outcome.FINISHED, "")),
                3000,
                36_000);
        cluster.end(job, Phase.SUCCEEDED, 36_113);
        open("#job=" + job.id());

        page.await(".track .stretch span", "linking", "waiting for a worker", "on workers");
        assertThat(List.of(page.fact("Waited"), page.fact("Ran"))).containsExactly("30 s", "6 s");
        browser.screenshot("dashboard-waited");

        browser.element(".zoom").click();
        page.await(".track .stretch span", "on workers", "linking");
    }

    @Test
    void afterARestartItKeepsTheOldDataUntilTheNewIsRead() throws IOException {
        JobRequest.Submit job = cluster.submit("fir.c", "firmware", 0, 0);
        open("#job=" + job.id());
        page.await("#job dt", "Submitter", "Priority", "Submitted", "Waited");

        cluster.knowsJobs = false;
        cluster.expire(job);
        page.awaitPart(".banner", "The page shows the cluster as of");
        assertThat(site.ask("GET /api/jobs/" + job.id() + " HTTP/1.1", "Host: localhost"))
                .startsWith("HTTP/1.1 503");
        page.until("performance.getEntriesByType('resource').some(entry => entry.responseStatus === 503)");
        assertThat(browser.texts("#job h2, #jobs tbody a, #pulse")).containsExactly("stale", "fir.c", "fir.c");
        assertThat(browser.texts("#job dt")).isNotEmpty();
    }

    @Test
    void aHungServiceShowsAtOnceAndStaysInViewAndAnotherJobGetsItsOwnPanel() throws IOException {
        addHistory(60);
        JobRequest.Submit first = cluster.submit("first.c", "firmware", 0, 2000);
        cluster.submit("second.c", "firmware", 0, 1000);
        open("#job=" + first.id());
        page.awaitPart("#job dl", "firmware");

        cluster.hang.lock();
        try {
            browser.element("#jobs tbody tr:nth-child(2) a").click();
            page.await("#job h2", "second.c");
            page.await("#pulse", "stale");
            assertThat(browser.run(
                            "return performance.getEntriesByType('resource').some(entry => entry.duration > 10000)"))
                    .as("whether a request had to time out first")
                    .isEqualTo(false);
            page.await("#job .body", "The service does not answer.");
            browser.run("scrollTo(0, 1e6)");
            assertThat(browser.run(
                            "return scrollY > 0 && document.querySelector('#pulse').getBoundingClientRect().top > 0"
                                    + " && document.querySelector('.banner').getBoundingClientRect().top > 0"))
                    .isEqualTo(true);
            browser.screenshot("dashboard-hung");
        } finally {
            cluster.hang.unlock();
        }
        page.await("#pulse", "live");
        page.awaitPart("#job dl", "firmware");
    }

    @Test
    void aSubmitterIsChosenByTheWholeNameAndTheCountsFollowTheSearch() {
        cluster.submit("fir.c", "ann", 0, 3000);
        cluster.end(cluster.submit("fft.c", "ann", 0, 2000), Phase.FAILED, 1);
        cluster.submit("fir.c", "joanna", 0, 1000);
        cluster.submit("scanner.c", "bo", 0, 0);
        open("");

        browser.element("#queue a").click();
        page.await("#jobs tbody a", "fir.c", "fft.c");
        assertThat(browser.texts("#states a")).contains("all 2", "waiting 1", "failed 1");
        assertThat(browser.texts("#submitter :checked")).containsExactly("ann");
        browser.element("#search").sendKeys("FIR");
        page.await("#jobs tbody a", "fir.c");
        assertThat(browser.texts("#states a")).contains("all 1", "failed 0");
        browser.element("#submitter option[value='']").click();
        page.await("#jobs td:nth-child(3)", "ann", "joanna");
    }

    @Test
    void theKeyboardsFocusStaysWithItsJobWhenTheListReorders() {
        JobRequest.Submit first = cluster.submit("first.c", "firmware", 0, 2000);
        cluster.submit("second.c", "firmware", 0, 1000);
        open("");
        browser.run("document.querySelector('#jobs tbody tr:last-child a').focus()");

        cluster.end(first, Phase.SUCCEEDED, 1);
        page.await("#jobs tbody a", "second.c", "first.c");
        assertThat(browser.texts(":focus")).containsExactly("second.c");
    }

    @Test
    void aNarrowWindowNeedsNoScrollingSideways() throws IOException {
        addHistory(20);
        JobRequest.Submit job = cluster.submit("a-very-long-name-".repeat(8), "firmware", 0, 20_000);
        browser.resize(500, 1400);
        try {
            open("#job=" + job.id());
            assertThat(browser.run("return [...document.querySelectorAll('html, header, .card, #jobs')]"
                            + ".filter(e => e.scrollWidth > e.clientWidth).map(e => e.id || e.tagName)"))
                    .isEqualTo(List.of());
            browser.screenshot("dashboard-narrow");
        } finally {
            browser.resize(1440, 1000);
        }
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
        page.await("#pulse", "locked");
        browser.element("#token").sendKeys("made-up-token-", Keys.ENTER);
        Awaitility.await()
                .pollInSameThread()
                .until(() -> browser.element("#refused").isDisplayed());
        browser.screenshot("dashboard-token");

        browser.element("#token").sendKeys("0123456789", Keys.ENTER);
        page.await("#jobs tbody a", "private.c");
        assertThat(browser.run("return location.href")).isEqualTo(site.uri("").toString());

        browser.inNewTab(() -> {
            browser.open(site.uri(""));
            page.await("#jobs tbody a", "private.c");
            browser.element("#forget").click();
            page.await("#pulse", "locked");
        });
        page.await("#pulse", "locked");
        assertThat(browser.element("main").isDisplayed()).isFalse();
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
        open(fragment, "live");
    }

    private void open(String fragment, String pulse) {
        site = Site.of(new Dashboard(cluster, Site.local()));
        browser.open(site.uri(fragment));
        page.await("#pulse", pulse);
        page.until("document.querySelector('#job').hidden || !!document.querySelector('#job dl')");
    }
}
