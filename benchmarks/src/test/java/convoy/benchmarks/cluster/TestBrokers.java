package convoy.benchmarks.cluster;

import convoy.common.cluster.Endpoint;
import convoy.ops.embedded.Loopback;
import convoy.ops.testing.Address;
import convoy.ops.testing.Lab;
import convoy.ops.testing.Node;
import convoy.ops.testing.TestNode;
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
    private static final int COUNT = 3;

    private final List<Node> nodes = new ArrayList<>();
    private final Endpoint endpoint;
    private final Admin admin;

    TestBrokers(Lab lab) throws InterruptedException {
        int base = Address.freeBlock();
        String voters = IntStream.range(0, COUNT)
                .mapToObj(id -> id + "@" + Loopback.address(base + COUNT + id))
                .collect(Collectors.joining(","));
        for (int id = 0; id < COUNT; id++) {
            nodes.add(lab.java(
                    "broker" + id,
                    TestNode.class,
                    "broker",
                    lab.path("broker" + id),
                    base + id,
                    base + COUNT + id,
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
        endpoint = Endpoint.of(IntStream.range(0, COUNT)
                .mapToObj(id -> Loopback.address(base + id))
                .collect(Collectors.joining(",")));
        admin = lab.own(Admin.create(Map.of(
                "bootstrap.servers", endpoint.servers(), "request.timeout.ms", 5000, "default.api.timeout.ms", 5000)));
        awaitWhole();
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
