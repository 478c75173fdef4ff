package convoy.ops.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.cluster.kafka.TopicLayout;
import convoy.common.BuildId;
import convoy.common.cluster.Endpoint;
import convoy.common.cluster.Limits;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.Pool;
import convoy.common.testing.Browser;
import convoy.common.testing.Slow;
import convoy.coordinator.service.CoordinatorSettings;
import convoy.ops.dashboard.Page;
import convoy.ops.dashboard.Site;
import convoy.ops.embedded.EmbeddedZooKeeper;
import convoy.ops.embedded.Loopback;
import convoy.ops.testing.Address;
import convoy.ops.testing.SimpleSteps;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The page against real services. {@code DashboardOutagesTest} has the slow cases, with separate processes. */
@Slow
class DashboardClusterTest extends ClusterFixture {
    private static final int SHARDS = 3;

    /** The dashboard judges workers by its own build. */
    private static final String BUILD = BuildId.current().hex();

    @RegisterExtension
    final Page page = new Page();

    private final Browser browser = Page.browser();

    @Override
    TopicLayout layout() {
        return new TopicLayout(SHARDS, 0, TopicLayout.DEFAULT.cacheBytes());
    }

    @Test
    void eachCoordinatorShowsAllShardsAndKeepsShowingThemWithoutZooKeeper(@TempDir Path directory) throws Exception {
        int port = Address.freeBlock();
        EmbeddedZooKeeper zooKeeper = own(new EmbeddedZooKeeper(directory, port));
        servers = new TestServers(
                servers.kafka(),
                Endpoint.of(Loopback.address(port))
                        .withNamespace(servers.kafka().namespace()));
        Site first = coordinatorsSite();
        Site second = coordinatorsSite();
        int jobs = 0;
        for (Set<Integer> shards = new HashSet<>(); shards.size() < SHARDS; jobs++) {
            shards.add(submit("job " + jobs).shard());
        }

        browser.open(first.uri(""));
        page.awaitPart(".banner.stalled", "No worker is running");
        page.await("#jobs .badge", Collections.nCopies(jobs, "waiting").toArray(String[]::new));

        worker(new Pool(BUILD, 64), 2, cache -> this::compile);
        page.awaitPart("#states a", "succeeded " + jobs);
        JobId held = submit("hold");
        browser.open(first.uri("#job=" + held));
        page.await("#job .badge, #pulse", "live", "running");
        page.await(".track .bar.running", "hold");

        zooKeeper.close();
        page.awaitPart(".banner", "ZooKeeper");
        assertThat(browser.texts("#pulse")).doesNotContain("live");
        assertThat(browser.texts(".worker")).hasSize(1);

        // Nobody has looked at this one yet, so it has never reached ZooKeeper.
        browser.open(second.uri(""));
        page.awaitPart("#states a", "succeeded " + jobs);
        page.awaitPart(".banner", "ZooKeeper");
        assertThat(browser.texts("#workers")).containsExactly("ZooKeeper has not listed the workers");
        assertThat(browser.errors()).noneMatch(error -> error.contains("Uncaught"));

        own(new EmbeddedZooKeeper(directory, port));
        release.countDown();
        page.awaitPart("#states a", "succeeded " + (jobs + 1));
        page.await("#pulse", "live");
    }

    private Site coordinatorsSite() throws InterruptedException {
        CoordinatorSettings settings = new CoordinatorSettings(BUILD, Limits.DEFAULT, LONG, PATIENT);
        return own(Site.of(coordinator(SimpleSteps::link, settings).dashboard(Site.local())));
    }
}
