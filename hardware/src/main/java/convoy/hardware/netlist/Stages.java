package convoy.hardware.netlist;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/**
 * Cuts logic into pipeline stages of even length.
 *
 * <p>Given a clock period, each node goes into the first stage that has time left for it. For each stage in which
 * values are due, bisection finds the shortest period that gets them there. Logic that serves several such stages is
 * cut by the longest of their periods, which only makes it earlier for the others.
 */
final class Stages {
    private static final double PRECISION = 0.05;

    /** When a value is ready: in which stage, and how many nanoseconds into it. */
    private record Time(int stage, double arrival) {}

    private final Map<Node, List<Node>> inputs = new HashMap<>();

    private Stages() {}

    /**
     * Gives its stage to every node that the taps or the other signals need.
     *
     * @return those nodes, each after its inputs
     */
    static List<Node> assign(List<Netlist.Tap> taps, List<Signal> others) {
        Stages stages = new Stages();
        Map<Integer, List<Signal>> due = new TreeMap<>();
        taps.forEach(tap ->
                due.computeIfAbsent(tap.stage(), key -> new ArrayList<>()).add(tap.signal()));
        Map<Node, Double> periods = new HashMap<>();
        List<Signal> roots = new ArrayList<>();
        due.forEach((stage, signals) -> {
            List<Node> cone = stages.cone(signals);
            double period = stages.shortestPeriod(cone, stage);
            cone.forEach(node -> periods.merge(node, period, Math::max));
            roots.addAll(signals);
        });
        roots.addAll(others);
        List<Node> all = stages.cone(roots);
        stages.place(all, node -> periods.getOrDefault(node, Double.MAX_VALUE))
                .forEach((node, time) -> node.stage = time.stage);
        return all;
    }

    static int earliest(Signal signal) {
        Stages stages = new Stages();
        return lastStage(stages.place(stages.cone(List.of(signal)), node -> Double.MAX_VALUE));
    }

    /** The nodes that the signals depend on, each after its inputs. */
    static List<Node> feeding(List<Signal> signals) {
        return new Stages().cone(signals);
    }

    private List<Node> cone(List<Signal> signals) {
        record Visit(Node node, Iterator<Node> inputs) {}
        List<Node> order = new ArrayList<>();
        Set<Node> seen = new HashSet<>();
        Deque<Visit> path = new ArrayDeque<>();
        Iterator<Node> roots =
                Signal.nodes(signals.stream().map(Signal::resolved).toList()).iterator();
        while (roots.hasNext() || !path.isEmpty()) {
            Iterator<Node> next = path.isEmpty() ? roots : path.element().inputs;
            if (next.hasNext()) {
                Node node = next.next();
                if (seen.add(node)) {
                    path.push(new Visit(node, inputs(node).iterator()));
                }
            } else {
                order.add(path.pop().node);
            }
        }
        return order;
    }

    private List<Node> inputs(Node node) {
        return inputs.computeIfAbsent(node, unused -> {
            node.expression = node.expression.resolved();
            if (node.kind == Node.Kind.LOGIC) {
                node.delay = node.expression.delay(node.width);
            }
            return node.expression.inputs();
        });
    }

    private double shortestPeriod(List<Node> cone, int lastStage) {
        // No period is shorter than the longest piece that cannot be cut, and cutting finer only adds registers.
        double low = longestPath(place(cone, node -> 0));
        double high = longestPath(place(cone, node -> Double.MAX_VALUE));
        while (high - low > PRECISION) {
            double period = (low + high) / 2;
            if (lastStage(place(cone, node -> period)) <= lastStage) {
                high = period;
            } else {
                low = period;
            }
        }
        return high;
    }

    private Map<Node, Time> place(List<Node> order, ToDoubleFunction<Node> period) {
        Map<Node, Time> times = new HashMap<>();
        for (Node node : order) {
            int stage = 0;
            double start = 0;
            for (Node input : inputs(node)) {
                Time time = requireNonNull(times.get(input));
                if (time.stage > stage || (time.stage == stage && time.arrival > start)) {
                    stage = time.stage;
                    start = time.arrival;
                }
            }
            boolean fits =
                    node.glued || start == 0 || node.delay == 0 || start + node.delay <= period.applyAsDouble(node);
            times.put(
                    node,
                    switch (node.kind) {
                        case SOURCE -> new Time(node.stage, node.delay);
                        case LOOP -> new Time(stage + node.cycles, 0);
                        case LOGIC -> fits ? new Time(stage, start + node.delay) : new Time(stage + 1, node.delay);
                    });
        }
        return times;
    }

    private static int lastStage(Map<Node, Time> times) {
        return times.values().stream().mapToInt(Time::stage).max().orElse(0);
    }

    private static double longestPath(Map<Node, Time> times) {
        return times.values().stream().mapToDouble(Time::arrival).max().orElse(0);
    }
}
