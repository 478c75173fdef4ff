package convoy.ops.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.cluster.message.JobRequest;
import convoy.common.cluster.message.JobStatus;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DashboardAccessTest {
    private static final String TOKEN = "made-up-token-0123456789";
    private static final String OVERVIEW = "GET /api/overview HTTP/1.1";
    private static final String LOCAL = "Host: localhost:8080";

    /** Only told to {@link AccessControl}: the tests' servers listen on the loopback address. */
    private static final InetSocketAddress EVERYWHERE = new InetSocketAddress(0);

    @TempDir
    Path directory;

    private final StagedCluster cluster = new StagedCluster();
    private final JobRequest.Submit job = cluster.submit("private.c", "firmware", 0, 0);

    @Test
    void onLoopbackItAnswersOnlyUnderLoopbacksNamesAndOnlyReads() throws IOException {
        try (Site site = Site.of(new Dashboard(cluster, Site.local()))) {
            assertThat(site.ask(OVERVIEW, LOCAL)).startsWith("HTTP/1.1 200").contains("private.c");
            assertThat(site.ask(OVERVIEW, "Host: localhost.example"))
                    .startsWith("HTTP/1.1 403")
                    .doesNotContain("private.c");
            for (String method : List.of("POST", "PUT", "DELETE")) {
                assertThat(site.ask(method + " /api/jobs/" + job.id() + " HTTP/1.1", LOCAL))
                        .startsWith("HTTP/1.1 405");
            }
            for (String path : List.of(
                    "/Dashboard.class", "/../../../simplelogger.properties", "/api/jobs/x", "/api/", "/none.js")) {
                assertThat(site.ask("GET " + path + " HTTP/1.1", LOCAL)).startsWith("HTTP/1.1 404");
            }
        }
    }

    @Test
    void elsewhereItShowsNothingWithoutATokenButMonitoringWorks() throws IOException {
        try (Site site = Site.of(new Dashboard(cluster, AccessControl.of(EVERYWHERE, null)))) {
            assertThat(site.ask(OVERVIEW, LOCAL)).startsWith("HTTP/1.1 403").contains("--dashboard-token-file");
            assertThat(site.ask("GET /health HTTP/1.1", LOCAL)).startsWith("HTTP/1.1 200");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {TOKEN, TOKEN + "\n", "\ufeff" + TOKEN + "\r\n"})
    void theTokenAndNothingElseOpensIt(String saved) throws IOException {
        Path file = Files.writeString(directory.resolve("a token"), saved);
        try (Site site = Site.of(new Dashboard(cluster, AccessControl.of(EVERYWHERE, file)))) {
            assertThat(site.ask(OVERVIEW, "Host: convoy.example", "Authorization: Bearer " + TOKEN))
                    .contains("private.c");
            assertThat(List.of(
                            site.ask(OVERVIEW, LOCAL),
                            site.ask(OVERVIEW, LOCAL, "Authorization: Bearer " + TOKEN + "0"),
                            site.ask("GET /api/jobs/" + job.id() + " HTTP/1.1", LOCAL)))
                    .allMatch(answer -> answer.startsWith("HTTP/1.1 401") && !answer.contains("private.c"));
        }
    }

    @Test
    void aWeakOrUnreadableTokenIsRefusedWithoutBeingQuoted() throws IOException {
        for (byte[] saved : List.of(
                new byte[0], "hunter2".getBytes(StandardCharsets.UTF_8), TOKEN.getBytes(StandardCharsets.UTF_16))) {
            Path file = Files.write(directory.resolve("token"), saved);
            assertThatThrownBy(() -> AccessControl.of(EVERYWHERE, file))
                    .hasMessageStartingWith(file + ": a token is one line")
                    .hasMessageNotContaining("hunter2");
        }
    }

    @Test
    void theBoardForgetsExpiredJobsAndTheOldestPastItsLimit() {
        JobRequest.Submit oldest = cluster.submit("oldest", "firmware", 0, 9000);
        cluster.end(oldest, JobStatus.Phase.SUCCEEDED, 1);
        for (int i = 0; i < Board.MAX_ENDED; i++) {
            cluster.end(cluster.submit("later", "firmware", 0, 5000), JobStatus.Phase.SUCCEEDED, 1);
        }
        assertThat(cluster.board().find(oldest.id())).isEmpty();
        assertThat(cluster.board().find(job.id())).isPresent();

        cluster.expire(job);
        assertThat(cluster.board().jobs()).hasSize(Board.MAX_ENDED);
    }
}
