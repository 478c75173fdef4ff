package convoy.hardware.netlist;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A module under construction. Stage 0 is the cycle in which its inputs arrive. Logic belongs to no stage until the
 * module is written; an output, or a write to a register, names the stage in which it takes its value. Equal logic is
 * built once, and logic that leads nowhere is left out.
 */
public final class Netlist {
    private static final Pattern WIRE = Pattern.compile("wire (?:\\[(\\d+):0] )?(\\w+) =\\s+([^;]+);");
    private static final Pattern OPERAND = Pattern.compile("(?<![\\w'$])([a-z]\\w*)(?:\\[(\\d+)(?::(\\d+))?])?");

    /** A value as a stage sees it. */
    record Tap(Signal signal, int stage) {}

    record Write(Tap condition, Tap value) {}

    /** Of the writes whose conditions hold, the first counts. */
    record Register(Node node, boolean resets, List<Write> writes) {}

    /** A gated output is low in cycles that do not run. */
    record Output(String name, Tap value, boolean gated) {}

    record Iteration(Node register, Signal start, Signal first, Signal next) {}

    private record Logic(int width, Expression expression) {}

    final Pins pins;
    final Map<Node, Register> registers = new LinkedHashMap<>();
    final Map<Node, Tap> views = new LinkedHashMap<>();
    final List<Output> outputs = new ArrayList<>();
    final List<Iteration> iterations = new ArrayList<>();

    private final Map<Logic, Signal> built = new HashMap<>();
    private final Map<Net, Signal> inputs = new HashMap<>();
    private boolean gluing;

    public Netlist(Pins pins) {
        this.pins = pins;
    }

    public Signal input(String name, Net net) {
        return input(name, net, 0, 0);
    }

    /** An input that arrives so many nanoseconds into the given stage. */
    public Signal input(String name, Net net, int stage, double arrival) {
        return inputs.computeIfAbsent(net, unused -> {
            Node node = new Node(pins.input(name, net), net.width(), Node.Kind.SOURCE);
            node.stage = stage;
            node.delay = arrival;
            return Signal.of(node);
        });
    }

    public void output(String name, Net net, Signal value, int stage) {
        outputs.add(new Output(pins.output(name, net), new Tap(value.resize(net.width()), stage), false));
    }

    /** An output that makes something happen outside: it is high for one running cycle, and never in a stall. */
    public void strobe(String name, Net net, Signal value, int stage) {
        outputs.add(new Output(pins.output(name, net), new Tap(value, stage), true));
    }

    /** A register that stage 0 reads. A reset clears it if asked. */
    public Signal register(String name, int width, boolean resets) {
        Node node = new Node(pins.identifiers().fresh(name), width, Node.Kind.SOURCE);
        registers.put(node, new Register(node, resets, new ArrayList<>()));
        return Signal.of(node);
    }

    /** Writes a register at the end of a stage. Earlier calls win over later ones. */
    public void write(Signal register, Signal condition, Signal value, int stage) {
        if (!condition.isZero()) {
            requireNonNull(registers.get(node(register)))
                    .writes()
                    .add(new Write(new Tap(condition, stage), new Tap(value.resize(register.width()), stage)));
        }
    }

    /** What a later stage holds in this very cycle, as an input of stage 0. */
    public Signal present(Signal value, int stage) {
        Node node = new Node(pins.identifiers().fresh("present"), value.width(), Node.Kind.SOURCE);
        views.put(node, new Tap(value, stage));
        return Signal.of(node);
    }

    /** Says that a register always has the value that a wire of stage 0 had a cycle ago, which saves another. */
    public void holds(Signal register, Signal wire) {
        node(wire).heldIn = node(register);
    }

    /** Logic whose format is Verilog, with a {@code %s} for each operand and spaces around binary operators. */
    public Signal wire(String name, int width, String format, Signal... operands) {
        Logic logic = new Logic(width, new Expression(format, List.of(operands)));
        return built.computeIfAbsent(logic, unused -> {
            Signal wire = placeholder(name, width);
            node(wire).expression = logic.expression;
            return wire;
        });
    }

    /** A wire that can be used now, and must be {@linkplain #define defined} later. */
    public Signal placeholder(String name, int width) {
        Node node = new Node(pins.identifiers().fresh(name), width, Node.Kind.LOGIC);
        node.glued = gluing;
        return Signal.of(node);
    }

    public void define(Signal placeholder, Signal value) {
        node(placeholder).alias = value.resize(placeholder.width());
    }

    /** Builds logic that no pipeline register may cut or precede. */
    public <T> T glued(Supplier<T> builder) {
        gluing = true;
        T result = builder.get();
        gluing = false;
        return result;
    }

    /**
     * The registers of an iteration. They take their first values when {@code start} is high, and what reads them
     * belongs to the stage that is so many cycles later. Each must be given its {@linkplain #iterate next value}.
     */
    public Wires loop(String prefix, Signal start, Wires first, int cycles) {
        List<Signal> needs =
                Stream.concat(Stream.of(start), first.all().values().stream()).toList();
        Wires state = new Wires();
        first.all().forEach((name, value) -> {
            Node node = new Node(pins.identifiers().fresh(prefix + "_" + name), value.width(), Node.Kind.LOOP);
            node.expression = new Expression("", needs);
            node.cycles = cycles;
            state.with(name, Signal.of(node));
        });
        return state;
    }

    /** Completes a {@link #loop}. The next values must be {@link #glued} to the registers. */
    public void iterate(Wires state, Signal start, Wires first, Wires next) {
        state.all()
                .forEach((name, register) ->
                        iterations.add(new Iteration(node(register), start, first.get(name), next.get(name))));
    }

    /**
     * Builds the logic of a template under {@code datapath}, which is a list of wire declarations.
     *
     * @return the inputs and all the wires, by their names in the template
     */
    public Wires expand(String template, String prefix, Map<String, ?> parameters, Wires given) {
        Wires wires = new Wires();
        given.all().forEach(wires::with);
        Matcher line =
                WIRE.matcher(Templates.fill("datapath/" + template, parameters).replaceAll("//.*", ""));
        while (line.find()) {
            List<Signal> operands = new ArrayList<>();
            String format = OPERAND.matcher(line.group(3).replaceAll("\\s+", " "))
                    .replaceAll(match -> {
                        Signal whole = wires.get(match.group(1));
                        String high = match.group(2);
                        String low = match.group(match.group(3) == null ? 2 : 3);
                        operands.add(high == null ? whole : whole.bits(Integer.parseInt(high), Integer.parseInt(low)));
                        return "%s";
                    });
            int width = line.group(1) == null ? 1 : Integer.parseInt(line.group(1)) + 1;
            wires.with(
                    line.group(2),
                    format.equals("%s")
                            ? operands.get(0)
                            : wire(prefix + "_" + line.group(2), width, format, operands.toArray(new Signal[0])));
        }
        return wires;
    }

    /** The first stage that can have the value. All placeholders that it needs must be defined. */
    public int earliestStage(Signal signal) {
        return Stages.earliest(signal);
    }

    /** Cuts the logic into stages and writes the module. */
    public VerilogModule module(String name, List<String> description) {
        return new NetlistWriter(this).write(name, description);
    }

    private static Node node(Signal whole) {
        return Signal.nodes(List.of(whole)).get(0);
    }
}
