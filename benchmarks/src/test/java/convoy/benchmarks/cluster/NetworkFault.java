package convoy.benchmarks.cluster;

import convoy.benchmarks.cluster.Network.Host;
import convoy.ops.testing.Lab;
import convoy.ops.testing.Node;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Something that goes wrong between or on the hosts of an {@link Installation}.
 *
 * @param survivable whether enough of the cluster is left, and in reach of the client, for jobs to end meanwhile
 */
record NetworkFault(String description, boolean survivable, Step begin, Step end) {
    @FunctionalInterface
    interface Step {
        void run() throws IOException, InterruptedException;
    }

    /** One fault of each kind, with random victims and in random order. */
    static List<NetworkFault> round(Installation cluster, Random random) {
        Network network = cluster.network;
        List<Host> all = network.hosts();
        List<Host> brokers = cluster.brokerHosts;
        List<Host> zooKeeper = List.of(cluster.zooKeeperHost);
        List<Host> shuffled = new ArrayList<>(all);
        Collections.shuffle(shuffled, random);
        List<Host> side = shuffled.subList(0, random.nextInt(2, all.size() / 2 + 1));
        List<NetworkFault> faults = new ArrayList<>(List.of(
                partition(network, one(brokers, random), all, "all", true),
                // It goes on answering clients, as the leader that it no longer is.
                partition(network, one(brokers, random), brokers, "the other brokers", true),
                partition(network, one(cluster.coordinatorHosts, random), brokers, "Kafka", true),
                partition(network, one(cluster.coordinatorHosts, random), zooKeeper, "ZooKeeper", true),
                partition(network, one(cluster.workerHosts, random), brokers, "Kafka", true),
                partition(network, List.of(network.here()), all, "all", false),
                partition(network, zooKeeper, all, "all", false),
                partition(network, side, shuffled.subList(side.size(), all.size()), "the rest", false),
                oneWay(network, one(brokers, random), random),
                oneWay(network, one(all, random), random),
                loss(network, one(all, random), random),
                delay(network, one(brokers, random), random),
                delay(network, one(all, random), random),
                fullDisk(cluster, random.nextInt(brokers.size()))));
        Collections.shuffle(faults, random);
        return faults;
    }

    private static List<Host> one(List<Host> hosts, Random random) {
        return List.of(hosts.get(random.nextInt(hosts.size())));
    }

    private static NetworkFault partition(
            Network network, List<Host> some, List<Host> others, String othersName, boolean survivable) {
        return new NetworkFault(
                some + " cut off from " + othersName,
                survivable,
                () -> {
                    network.block(some, others);
                    network.block(others, some);
                },
                network::heal);
    }

    private static NetworkFault oneWay(Network network, List<Host> host, Random random) {
        return random.nextBoolean()
                ? new NetworkFault(
                        "all packets from " + host + " lost",
                        false,
                        () -> network.block(host, network.hosts()),
                        network::heal)
                : new NetworkFault(
                        "all packets to " + host + " lost",
                        false,
                        () -> network.block(network.hosts(), host),
                        network::heal);
    }

    private static NetworkFault loss(Network network, List<Host> host, Random random) {
        int percent = random.nextInt(5, 41);
        int seed = random.nextInt();
        return new NetworkFault(
                percent + "% of packets from " + host + " lost",
                false,
                () -> network.degrade(host, network.hosts(), percent, 0, seed),
                network::heal);
    }

    private static NetworkFault delay(Network network, List<Host> host, Random random) {
        int millis = random.nextInt(50, 1001);
        return new NetworkFault(
                "packets to " + host + " delayed by " + millis + " ms",
                false,
                () -> network.degrade(network.hosts(), host, 0, millis, 0),
                network::heal);
    }

    /** Kafka halts when its only disk fails, so the operator makes room and starts it again. */
    private static NetworkFault fullDisk(Installation cluster, int number) {
        SmallDisk disk = cluster.disks.get(number);
        Node broker = cluster.brokers.nodes().get(number);
        return new NetworkFault("the disk of " + broker + " full", true, disk::fill, () -> {
            Lab.require(!broker.isAlive() || broker.hasPrinted("No space left"), broker + " never met its full disk");
            broker.kill();
            disk.makeRoom();
            broker.start();
            broker.awaitReady();
        });
    }
}
