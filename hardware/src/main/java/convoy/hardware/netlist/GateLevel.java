package convoy.hardware.netlist;

import static java.util.Objects.requireNonNull;

import convoy.hardware.gates.Expressions;
import convoy.hardware.gates.GateGraph;
import convoy.hardware.netlist.Netlist.Tap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Turns a netlist into gates, with the pipeline registers that its Verilog would have. */
public final class GateLevel {
    private final GateGraph graph = new GateGraph();
    /** A node's bits in its own stage, and in each later one so far. */
    private final Map<Node, List<int[]>> copies = new HashMap<>();

    private final int run = graph.input(false);

    private final Netlist netlist;
    private final Set<String> onBuses;

    private GateLevel(Netlist netlist, Set<String> onBuses) {
        this.netlist = netlist;
        this.onBuses = onBuses;
    }

    /** The given nets are those that come from a bus or go to one. */
    public static GateGraph of(Netlist netlist, Set<Net> onBuses) {
        Set<String> pins = Set.copyOf(netlist.pins.list().stream()
                .filter(pin -> onBuses.contains(pin.net()))
                .map(Pin::name)
                .toList());
        return new GateLevel(netlist, pins).build();
    }

    private GateGraph build() {
        Pipeline pipeline = Pipeline.of(netlist);
        // In this order the recursion stays shallow.
        pipeline.nodes().forEach(node -> copy(node, node.stage));
        pipeline.registers().forEach(register -> connect(register.node(), register.writes()));
        for (Netlist.Iteration loop : pipeline.iterations()) {
            Node node = loop.register();
            int before = node.stage - node.cycles;
            connect(
                    node,
                    List.of(
                            new Netlist.Write(new Tap(loop.start(), before), new Tap(loop.first(), before)),
                            new Netlist.Write(new Tap(Signal.HIGH, node.stage), new Tap(loop.next(), node.stage))));
        }
        for (Netlist.Output output : netlist.outputs) {
            for (int bit : bits(output.value())) {
                graph.output(output.gated() ? graph.and(run, bit) : bit, onBuses.contains(output.name()));
            }
        }
        return graph;
    }

    private int[] gates(Node node) {
        Tap view = netlist.views.get(node);
        if (view != null) {
            return bits(view);
        }
        if (node.kind == Node.Kind.LOGIC) {
            List<int[]> operands = node.expression.operands().stream()
                    .map(operand -> bits(operand, node.stage))
                    .toList();
            return Expressions.build(graph, node.expression.format(), operands, node.width);
        }
        boolean isRegister = node.kind == Node.Kind.LOOP || netlist.registers.containsKey(node);
        return IntStream.range(0, node.width)
                .map(bit -> isRegister ? graph.register() : graph.input(onBuses.contains(node.name)))
                .toArray();
    }

    private void connect(Node register, List<Netlist.Write> writes) {
        int[] flipFlops = copy(register, register.stage);
        int[] data = new int[flipFlops.length];
        int enable = GateGraph.LOW;
        for (int i = writes.size() - 1; i >= 0; i--) {
            int condition = bits(writes.get(i).condition())[0];
            int[] value = bits(writes.get(i).value());
            // The last write needs no multiplexer, only the flip-flop's enable.
            int select = i == writes.size() - 1 ? GateGraph.HIGH : condition;
            Arrays.setAll(data, bit -> graph.mux(select, value[bit], data[bit]));
            enable = graph.or(enable, condition);
        }
        for (int bit = 0; bit < data.length; bit++) {
            graph.connect(flipFlops[bit], data[bit], graph.and(run, enable));
        }
    }

    private void define(Node node, int[] bits) {
        copies.put(node, new ArrayList<>(List.of(bits)));
    }

    private int[] bits(Tap tap) {
        return bits(tap.signal(), tap.stage());
    }

    private int[] bits(Signal signal, int stage) {
        return signal.resolved().gates(node -> copy(node, stage));
    }

    private int[] copy(Node node, int stage) {
        if (!copies.containsKey(node)) {
            define(node, gates(node));
        }
        List<int[]> known = requireNonNull(copies.get(node));
        while (node.stage + known.size() <= stage) {
            known.add(
                    node.heldIn != null && node.stage + known.size() == 1
                            ? copy(node.heldIn, 0)
                            : Arrays.stream(known.get(known.size() - 1))
                                    .map(bit -> graph.delayed(bit, node.controls))
                                    .toArray());
        }
        return known.get(stage - node.stage);
    }
}
