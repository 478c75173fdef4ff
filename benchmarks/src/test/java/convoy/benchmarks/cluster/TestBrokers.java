package convoy.benchmarks.cluster;

import convoy.common.cluster.Endpoint;
import convoy.ops.embedded.Loopback;
import convoy.ops.testing.Address;
import convoy.ops.testing.Lab;
import convoy.ops.testing.Node;
import convoy.ops.testing.TestNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;

/** Three brokers in processes of their own, which are also the controller quorum. */
final class TestBrokers {
    static final int COUNT = 3;

    private final List<Node> nodes = new ArrayList<>();
    private final Endpoint endpoint;
    private final Admin admin;

    /** Where a broker runs. Its controller listens on the port after its own. */
    record Site(Lab lab, String host, int port, Path data) {
        String address() {
            return host + ":" + port;
        }

        String controller() {
            return host + ":" + (port + 1);
        }
    }

    TestBrokers(Lab lab) throws InterruptedException {
        this(lab, onLoopback(lab));
    }

    TestBrokers(Lab lab, List<Site> sites) throws InterruptedException {
        String voters = IntStream.range(0, COUNT)
                .mapToObj(id -> id + "@" + sites.get(id).controller())
                .collect(Collectors.joining(","));
        for (int id = 0; id < COUNT; id++) {
            Site site = sites.get(id);
            nodes.add(site.lab()
                    .java(
                            "broker" + id,
                            TestNode.class,
                            "broker",
                            site.data(),
                            site.port(),
                            site.port() + 1,
                            "listeners=CLIENT://" + site.address() + ",CONTROLLER://" + site.controller(),
                            "node.id=" + id,
                            "controller.quorum.voters=" + voters,
                            "offsets.topic.replication.factor=3",
                            "transaction.state.log.replication.factor=3",
                            "transaction.state.log.min.isr=2",
                            "share.coordinator.state.topic.replication.factor=3",
                            "share.coordinator.state.topic.min.isr=2",
                            "replica.lag.time.max.ms=10000"));
        }
        for (Node node : nodes) {
            node.awaitReady();
        }
        endpoint = Endpoint.of(sites.stream().map(Site::address).collect(Collectors.joining(",")));
        admin = lab.own(Admin.create(Map.of(
                "bootstrap.servers", endpoint.servers(), "request.timeout.ms", 5000, "default.api.timeout.ms", 5000)));
        awaitWhole();
    }

    private static List<Site> onLoopback(Lab lab) {
        int base = Address.freeBlock();
        String host = Loopback.address(base).replaceFirst(":\\d+$", "");
        return IntStream.range(0, COUNT)
                .mapToObj(id -> new Site(lab, host, base + 2 * id, lab.path("broker" + id)))
                .toList();
    }

    List<Node> nodes() {
        return nodes;
    }

    Endpoint endpoint() {
        return endpoint;
    }

    /** Waits until every broker has every record, so that another one can be spared. */
    void awaitWhole() throws InterruptedException {
        Lab.await("the brokers to be in sync", () -> {
            try {
                Set<String> topics = admin.listTopics(new ListTopicsOptions().listInternal(true))
                        .names()
                        .get();
                return admin.describeCluster().nodes().get().size() == COUNT
                        && admin.describeTopics(topics).allTopicNames().get().values().stream()
                                .flatMap(topic -> topic.partitions().stream())
                                .allMatch(partition -> partition.isr().size() == COUNT);
            } catch (ExecutionException e) {
                return false;
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        });
    }
}
