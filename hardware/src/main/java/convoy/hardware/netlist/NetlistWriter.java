package convoy.hardware.netlist;

import convoy.hardware.netlist.Netlist.Iteration;
import convoy.hardware.netlist.Netlist.Output;
import convoy.hardware.netlist.Netlist.Register;
import convoy.hardware.netlist.Netlist.Tap;
import convoy.hardware.netlist.Netlist.Write;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes a netlist stage by stage, with a pipeline register for whatever a later stage reads. */
public final class NetlistWriter {
    /** A declaration and its value, for the template. */
    public record Line(String name, int high, int low, String value, boolean resets) {}

    /** What one stage declares. */
    public record Stage(int number, List<Line> carried, List<Line> loops, List<Line> wires) {}

    /** The condition is empty if the write always happens. */
    public record Branch(String condition, String value) {}

    /** A register that is not part of the pipeline, and its writes. */
    public record Clocked(Line register, List<Branch> branches) {}

    private record Place(Node node, int stage) {}

    private final Netlist netlist;
    private final Map<Place, Node.Copy> copies = new HashMap<>();
    private final Map<Integer, Stage> stages = new TreeMap<>();

    NetlistWriter(Netlist netlist) {
        this.netlist = netlist;
    }

    VerilogModule write(String name, List<String> description) {
        Pipeline pipeline = Pipeline.of(netlist);
        List<Register> registers = pipeline.registers();
        List<Node> nodes = pipeline.nodes();
        pipeline.taps().forEach(tap -> tap.signal().resolved().markRead(tap.stage()));
        for (Node node : nodes) {
            node.expression.operands().forEach(operand -> operand.markRead(node.stage - node.cycles));
        }
        nodes.forEach(this::declare);

        List<Clocked> clocked =
                new ArrayList<>(registers.stream().map(this::clocked).toList());
        pipeline.iterations().forEach(iteration -> clocked.add(clocked(iteration)));
        List<Line> views = new ArrayList<>();
        netlist.views.forEach((node, tap) -> views.add(line(node, text(tap), false)));
        return netlist.pins.module(
                name,
                "netlist.v",
                Map.of(
                        "description",
                        description,
                        "registers",
                        clocked.subList(0, registers.size()),
                        "views",
                        views,
                        "stages",
                        List.copyOf(stages.values()),
                        "clocked",
                        clocked,
                        "outputs",
                        netlist.outputs.stream().map(this::output).toList()));
    }

    private void declare(Node node) {
        if (node.kind == Node.Kind.LOGIC) {
            stage(node.stage).wires.add(line(node, node.expression.text(operand -> text(operand, node.stage)), false));
        } else if (node.kind == Node.Kind.LOOP) {
            stage(node.stage).loops.add(line(node, "", false));
        }
        for (int stage = node.stage + 1; stage <= node.stage + node.carried.size(); stage++) {
            if (node.heldIn == null || stage > 1) {
                Node.Copy copy = copy(node, stage);
                String value = copy(node, stage - 1).text(copy.high(), copy.low());
                stage(stage).carried.add(new Line(copy.name(), copy.high(), copy.low(), value, node.controls));
            }
        }
    }

    private Stage stage(int number) {
        return stages.computeIfAbsent(
                number, unused -> new Stage(number, new ArrayList<>(), new ArrayList<>(), new ArrayList<>()));
    }

    private Node.Copy copy(Node node, int stage) {
        Node whole = stage == node.stage ? node : stage == 1 ? node.heldIn : null;
        if (whole != null) {
            return new Node.Copy(whole.name, whole.width - 1, 0);
        }
        return copies.computeIfAbsent(new Place(node, stage), unused -> {
            BitSet bits = node.carried.get(stage - node.stage - 1);
            String name = netlist.pins.identifiers().fresh(node.name + "_s" + stage);
            return new Node.Copy(name, bits.length() - 1, bits.nextSetBit(0));
        });
    }

    private String text(Signal signal, int stage) {
        return signal.resolved().text(node -> copy(node, stage));
    }

    private String text(Tap tap) {
        return text(tap.signal(), tap.stage());
    }

    private Clocked clocked(Register register) {
        List<Branch> branches = new ArrayList<>();
        for (Write write : register.writes()) {
            boolean always = write.condition().signal().equals(Signal.HIGH);
            branches.add(new Branch(always ? "" : text(write.condition()), text(write.value())));
            if (always) {
                break;
            }
        }
        return new Clocked(line(register.node(), "", register.resets()), branches);
    }

    private Clocked clocked(Iteration iteration) {
        Node node = iteration.register();
        int before = node.stage - node.cycles;
        return new Clocked(
                line(node, "", false),
                List.of(
                        new Branch(text(iteration.start(), before), text(iteration.first(), before)),
                        new Branch("", text(iteration.next(), node.stage))));
    }

    private Line output(Output output) {
        return new Line(output.name(), 0, 0, (output.gated() ? "run & " : "") + text(output.value()), false);
    }

    private static Line line(Node node, String value, boolean resets) {
        return new Line(node.name, node.width - 1, 0, value, resets);
    }
}
