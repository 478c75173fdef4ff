package convoy.explore.design;

import convoy.common.machine.Bus;
import convoy.common.machine.Machine;
import convoy.common.machine.Socket;
import convoy.explore.design.Crossbar.Tap;
import convoy.explore.machine.Buses;
import convoy.explore.machine.Connection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Chooses the buses of sockets. An input socket on one bus is a wire, and on up to four it takes a LUT for each bit. So
 * a busy input is put on four buses and a busy output on all, and then nearly every move has a choice of four.
 */
final class Wiring {
    /** In moves per cycle: below the first a socket gets one bus, and below the second two. */
    private static final double IDLE = 0.015;

    private static final double QUIET = 0.05;

    /** What a connection is taken to carry until it has been measured. */
    private static final double UNTRIED = 0.06;

    private Wiring() {}

    /** The traffic of a measured machine, for one that was made from it. */
    static ToDoubleFunction<Connection> trafficOf(DesignPoint parent) {
        Set<Connection> measured = Set.copyOf(Connection.allOf(parent.machine()));
        return connection -> measured.contains(connection) ? parent.activity().ofConnection(connection) : UNTRIED;
    }

    /** Each socket's use, shared evenly among its buses. */
    static ToDoubleFunction<Connection> evenTraffic(Machine machine, Map<String, Double> use) {
        Map<String, Integer> buses = machine.sockets().stream()
                .collect(Collectors.toMap(Socket::name, socket -> socket.buses().size()));
        return connection -> use.getOrDefault(connection.socket(), 0.0) / buses.getOrDefault(connection.socket(), 1);
    }

    /** Takes from a fully connected machine what the sockets' use does not call for. */
    static Sketch thinned(Sketch connected, Map<String, Double> use) {
        Crossbar crossbar = new Crossbar(connected, evenTraffic(connected.machine(), use));
        List<Tap> taps = new ArrayList<>(crossbar.taps);
        taps.sort(Comparator.<Tap, Boolean>comparing(tap -> !tap.isSink).thenComparingDouble(tap -> -tap.use()));
        for (Tap tap : taps) {
            double moves = tap.use();
            int wanted = moves < IDLE ? 1 : moves < QUIET ? 2 : tap.isSink ? Crossbar.LUT_INPUTS : crossbar.busCount;
            // The first bus keeps whatever is seldom used, so that such sockets reach each other.
            thin(crossbar, tap, wanted, moves < QUIET);
        }
        return crossbar.finish();
    }

    private static void thin(Crossbar crossbar, Tap tap, int wanted, boolean keepsFirst) {
        List<Integer> busiestFirst = tap.buses.stream()
                .boxed()
                .sorted(Comparator.comparingDouble(bus -> keepsFirst && bus == 0 ? 1 : -crossbar.load(bus)))
                .toList();
        for (int bus : busiestFirst) {
            if (tap.buses.cardinality() > wanted && crossbar.canSpare(tap, bus)) {
                tap.disconnect(bus);
            }
        }
    }

    /** Connects the sockets that a machine has gained as those of a busy unit. */
    static Sketch connectNew(Sketch sketch, Machine before, DesignPoint parent) {
        Set<String> old = before.sockets().stream().map(Socket::name).collect(Collectors.toSet());
        Crossbar crossbar = new Crossbar(sketch, trafficOf(parent));
        List<Tap> added =
                crossbar.taps.stream().filter(tap -> !old.contains(tap.socket)).toList();
        for (Tap tap : added) {
            IntStream.range(0, crossbar.busCount)
                    .filter(bus -> sketch.machine().buses().get(bus).width() >= tap.width)
                    .forEach(tap.buses::set);
            if (tap.isSink) {
                thin(crossbar, tap, Crossbar.LUT_INPUTS, false);
            }
        }
        return added.isEmpty() ? sketch : crossbar.finish();
    }

    /** Adds a bus for the busy sockets. An input that has its four may give up the one that it uses least. */
    static Sketch withBus(Sketch sketch, DesignPoint parent, Random random) {
        Sketch grown = sketch.edited(machine -> Buses.add(machine, Buses.freeName(machine)));
        Crossbar crossbar = new Crossbar(grown, trafficOf(parent));
        int added = crossbar.busCount - 1;
        for (Tap tap : crossbar.taps) {
            int others = tap.buses.cardinality() - 1;
            boolean full = tap.isSink && others == Crossbar.LUT_INPUTS;
            if (tap.use() - UNTRIED < QUIET || (full && random.nextInt(crossbar.busCount) >= others)) {
                tap.buses.clear(added);
            } else if (full) {
                tap.buses.stream()
                        .filter(bus -> bus != added && crossbar.canSpare(tap, bus))
                        .boxed()
                        .min(Comparator.comparingDouble(bus -> tap.traffic[bus]))
                        .ifPresent(tap::disconnect);
            }
        }
        return crossbar.finish();
    }

    /**
     * Gives busy sockets further buses.
     *
     * @param paying how many connections may take further LUTs; all others fill multiplexers that have inputs to spare
     */
    static Sketch enriched(Sketch sketch, DesignPoint parent, int paying, Random random) {
        Crossbar crossbar = new Crossbar(sketch, trafficOf(parent));
        List<Tap> taps = new ArrayList<>(crossbar.taps);
        Map<Tap, Double> pressure = taps.stream()
                .collect(Collectors.toMap(
                        tap -> tap, tap -> tap.use() / tap.buses.cardinality() * (0.3 + random.nextDouble())));
        taps.sort(Comparator.comparingDouble(tap -> -pressure.getOrDefault(tap, 0.0)));
        List<Integer> buses =
                new ArrayList<>(IntStream.range(0, crossbar.busCount).boxed().toList());
        int left = paying;
        for (Tap tap : taps) {
            Collections.shuffle(buses, random);
            for (int bus : buses) {
                Bus wires = sketch.machine().buses().get(bus);
                if (tap.buses.get(bus) || tap.use() < IDLE || wires.width() < tap.width) {
                    continue;
                }
                int inputs = tap.isSink ? tap.buses.cardinality() : crossbar.inputs(bus);
                boolean free = tap.width == 1 || Crossbar.muxLuts(inputs + 1) == Crossbar.muxLuts(inputs);
                // A fifth bus would put a second level of LUTs on the critical path, however narrow the socket is.
                if (!(tap.isSink && inputs == Crossbar.LUT_INPUTS) && (free || left-- > 0)) {
                    tap.buses.set(bus);
                }
            }
        }
        return crossbar.finish();
    }
}
