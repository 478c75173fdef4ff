package convoy.benchmarks.cluster;

import convoy.ops.testing.Lab;
import convoy.ops.testing.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Hosts that are network namespaces, each with one link to a router. Faults are the router's rules, so a host learns of
 * them only by silence. It exists only inside an {@link Enclosure}, and no route leads out of it.
 */
final class Network {
    /** From the range that RFC 2544 sets aside for benchmarks. Host N is N.2, and its router N.1. */
    private static final String PREFIX = "198.18.";

    private static final String ROUTER = "router";

    /** The routing table that leads through {@code bad_link.py}, and the priority of every fault's rules. */
    private static final int FAULTY = 100;

    /** The {@code lab} starts processes on the host. */
    record Host(String name, String address, Lab lab) {
        @Override
        public String toString() {
            return name;
        }
    }

    private final Lab lab;
    private final List<Host> hosts = new ArrayList<>();
    private final Host here;
    private int rules;
    private @Nullable Node relay;

    /** This process is on the first host. */
    Network(Lab lab, String firstHost) throws InterruptedException {
        Enclosure.requireInside();
        this.lab = lab;
        // Where iproute2 keeps the names of namespaces.
        Lab.run("mount", "--no-mtab", "-t", "tmpfs", "-o", "size=1m", "names", "/run");
        Lab.run("ip", "netns", "add", ROUTER);
        // A packet that comes back from the relay arrives on another link than its source is on.
        Lab.run(
                "ip",
                "netns",
                "exec",
                ROUTER,
                "sh",
                "-ec",
                "cd /proc/sys/net/ipv4; echo 1 >ip_forward; echo 0 | tee conf/*/rp_filter conf/*/send_redirects");
        ip(ROUTER, "link add name detour type veth peer name relay");
        // Without ARP, a link addresses frames to itself: the far end ignores them, and the relay need not change them.
        ip(ROUTER, "link set dev detour arp off up");
        ip(ROUTER, "link set dev relay up");
        ip(ROUTER, "route add default dev detour table %d", FAULTY);
        Lab.run("ip", "netns", "attach", firstHost, "" + ProcessHandle.current().pid());
        here = connect(firstHost);
    }

    Host here() {
        return here;
    }

    List<Host> hosts() {
        return List.copyOf(hosts);
    }

    Host add(String name) throws InterruptedException {
        Lab.run("ip", "netns", "add", name);
        return connect(name);
    }

    private Host connect(String name) throws InterruptedException {
        String subnet = PREFIX + hosts.size();
        ip(ROUTER, "link add name %s type veth peer name eth0 netns %s", name, name);
        ip(ROUTER, "address add %s.1/24 dev %s", subnet, name);
        ip(ROUTER, "link set dev %s up", name);
        ip(name, "address add %s.2/24 dev eth0", subnet);
        // Packets as on a wire, not merged into 64 KiB, so that a rate of loss means what it says.
        ip(name, "link set dev eth0 gso_max_segs 1 up");
        ip(name, "link set dev lo up");
        ip(name, "route add %s0.0/16 via %s.1", PREFIX, subnet);
        Host host = new Host(name, subnet + ".2", on(name));
        hosts.add(host);
        return host;
    }

    private Lab on(String namespace) {
        return lab.through("ip", "netns", "exec", namespace);
    }

    /** Drops every packet in one direction. */
    void block(List<Host> from, List<Host> to) throws InterruptedException {
        addRules(from, to, "blackhole");
    }

    /** Loses or delays packets in one direction. There is one relay, so {@link #heal} must come between two calls. */
    void degrade(List<Host> from, List<Host> to, int lossPercent, int delayMillis, long seed)
            throws InterruptedException {
        relay = on(ROUTER)
                .start(
                        "relay",
                        "python3",
                        Lab.ROOT.resolve("benchmarks/bad_link.py"),
                        "relay",
                        lossPercent,
                        delayMillis,
                        seed)
                .awaitReady();
        addRules(from, to, "table " + FAULTY);
    }

    private void addRules(List<Host> from, List<Host> to, String action) throws InterruptedException {
        for (Host source : from) {
            for (Host target : to) {
                if (!source.equals(target)) {
                    ip(ROUTER, "rule add priority %d iif %s to %s %s", FAULTY, source, target.address(), action);
                    rules++;
                }
            }
        }
    }

    /** Ends every fault. */
    void heal() throws InterruptedException {
        for (; rules > 0; rules--) {
            ip(ROUTER, "rule delete priority %d", FAULTY);
        }
        if (relay != null) {
            relay.signal("TERM");
            relay.awaitExit();
            Lab.require(relay.hasPrinted("^[1-9]\\d* packets passed"), "the relay passed nothing on: " + relay.lines());
            relay = null;
        }
    }

    private static void ip(String namespace, String format, Object... values) throws InterruptedException {
        Lab.run(("ip -netns " + namespace + " " + String.format(Locale.ROOT, format, values)).split(" "));
    }
}
