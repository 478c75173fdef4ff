package convoy.benchmarks.cluster;

import convoy.benchmarks.cluster.Network.Host;
import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.TopicLayout;
import convoy.common.cluster.Endpoint;
import convoy.ops.testing.Address;
import convoy.ops.testing.Lab;
import convoy.ops.testing.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.zookeeper.server.ZooKeeperServerMain;

/** A cluster with a host for each process, and this one as the client. It starts with Kafka and ZooKeeper alone. */
final class Installation {
    static final int SHARDS = 2;
    static final int HEAP_MIB = 512;

    private static final int KAFKA_PORT = 9092;
    private static final int ZOOKEEPER_PORT = 2181;

    /** ZooKeeper grants sessions of 2 to 20 ticks, and this is the tick of its sample configuration. */
    private static final int TICK_MILLIS = 2000;

    final Network network;
    final List<Host> brokerHosts;
    final List<Host> coordinatorHosts;
    final List<Host> workerHosts;
    final Host zooKeeperHost;
    final List<SmallDisk> disks = new ArrayList<>();
    final TestBrokers brokers;
    final Address address;

    private final Lab lab;
    private final List<Node> services = new ArrayList<>();

    Installation(Lab lab) throws IOException, InterruptedException {
        this.lab = lab;
        network = new Network(lab, "client");
        brokerHosts = hosts("broker", TestBrokers.COUNT);
        coordinatorHosts = hosts("coordinator", 2);
        workerHosts = hosts("worker", 2);
        zooKeeperHost = network.add("zookeeper");
        Path settings = Files.write(
                lab.path("zoo.cfg"),
                List.of(
                        "dataDir=" + lab.path("zookeeper"),
                        "clientPort=" + ZOOKEEPER_PORT,
                        "tickTime=" + TICK_MILLIS,
                        "admin.enableServer=false"));
        zooKeeperHost.lab().java("zookeeper", ZooKeeperServerMain.class, settings);
        List<TestBrokers.Site> sites = new ArrayList<>();
        for (Host host : brokerHosts) {
            SmallDisk disk = lab.own(new SmallDisk(lab.path(host + "-disk")));
            disks.add(disk);
            sites.add(new TestBrokers.Site(host.lab(), host.address(), KAFKA_PORT, disk.data()));
        }
        brokers = new TestBrokers(lab, sites);
        address = new Address(brokers.endpoint(), Endpoint.of(zooKeeperHost.address() + ":" + ZOOKEEPER_PORT));
    }

    private List<Host> hosts(String kind, int count) throws InterruptedException {
        List<Host> hosts = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            hosts.add(network.add(kind + i));
        }
        return hosts;
    }

    /** Creates the topics unless they exist. */
    Kafka connect() {
        return lab.own(Kafka.connect(
                address.kafka(), new TopicLayout(SHARDS, TestBrokers.COUNT, TopicLayout.DEFAULT.cacheBytes())));
    }

    /** The arguments of {@code convoy} for the service that belongs on a host. */
    List<Object> serviceArguments(Host host, String name) {
        return List.of(
                workerHosts.contains(host)
                        ? List.of(
                                "worker", "--slots", 1, "--memory", HEAP_MIB, "--cache-dir", lab.path(name + "-cache"))
                        : List.of("coordinator", "--link-memory", HEAP_MIB),
                List.of("--cluster", address.kafka(), "--zookeeper", address.zooKeeper()));
    }

    /** Starts this build's service on each host, and waits until they are ready. */
    void startServices(List<Host> hosts) throws InterruptedException {
        for (Host host : hosts) {
            services.add(host.lab().convoy(host.name(), serviceArguments(host, host.name())));
        }
        for (Node service : services) {
            service.awaitReady();
        }
    }

    void addShard() throws InterruptedException {
        requireSuccess("init", "cluster", "init", "--cluster", address.kafka(), "--shards", SHARDS + 1);
    }

    /** Runs {@code cluster doctor}, which sends a probe job through each shard. */
    void requireHealthy(String when) throws InterruptedException {
        requireSuccess(
                "doctor",
                List.of("cluster", "doctor", "--timeout", "4m"),
                List.of("--cluster", address.kafka(), "--zookeeper", address.zooKeeper()));
        Campaign.say("the doctor found no problem %s", when);
    }

    private void requireSuccess(String name, Object... arguments) throws InterruptedException {
        Node command = lab.convoy(name, arguments);
        Lab.require(command.awaitExit() == 0, name + " failed:\n" + String.join("\n", command.lines()));
    }

    /** No supervisor starts a service again, since it should ride out every outage. */
    void requireServicesAlive() {
        services.forEach(service -> Lab.require(service.isAlive(), service + " ended by itself"));
    }
}
