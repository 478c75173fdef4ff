package convoy.backend.select;

import convoy.backend.mir.Builder;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.common.operation.Dag;
import convoy.common.operation.Operation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes out what an operation does, from its generic meaning or from its DAGs, for machines that lack it. */
public final class Semantics {
    private static final int MAX_DEPTH = 16;

    private final Builder build;
    private final InstructionInfo machine;
    private final Deque<String> expanding = new ArrayDeque<>();

    private final boolean unfolds;
    private final UnaryOperator<MachineOp> effects;

    /** {@code effects} adds to each machine operation of an expansion what the whole is known to do. */
    public Semantics(Builder build, InstructionInfo machine, UnaryOperator<MachineOp> effects) {
        this(build, machine, false, effects);
    }

    private Semantics(Builder build, InstructionInfo machine, boolean unfolds, UnaryOperator<MachineOp> effects) {
        this.build = build;
        this.machine = machine;
        this.unfolds = unfolds;
        this.effects = effects;
    }

    /** Writes out the user's operations even if the machine has them. */
    static Semantics unfolding(Builder build, InstructionInfo machine) {
        return new Semantics(build, machine, true, UnaryOperator.identity());
    }

    /** The outputs of a machine operation. */
    public static Node[] run(Builder build, MachineOp operation, Node... inputs) {
        Node node = build.machine(operation, inputs);
        return operation.outputs() == 1 ? new Node[] {node} : build.results(node, operation.outputs());
    }

    /** The outputs of an operation that the machine need not have, or null if it cannot be built. */
    public Node @Nullable [] expand(String name, Node... inputs) {
        Operation definition = machine.target.operations().find(name).orElse(null);
        if (definition == null || definition.inputs().size() != inputs.length) {
            return null;
        }
        boolean custom = machine.target.operations().custom().contains(definition);
        Node[] generic = custom ? null : generic(name, inputs);
        if (generic != null) {
            return generic;
        }
        MachineOp direct = machine.named(name);
        if (direct != null && !(unfolds && custom && !definition.semantics().isEmpty())) {
            return run(build, effects.apply(direct), inputs);
        }
        if (!definition.properties().isEmpty() || expanding.contains(name) || expanding.size() == MAX_DEPTH) {
            return null;
        }
        expanding.push(name);
        Node[] result = definition.semantics().stream()
                .map(dag -> evaluate(dag, inputs))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        expanding.pop();
        return result;
    }

    Node @Nullable [] evaluate(Dag dag, Node[] inputs) {
        List<Node[]> results = new ArrayList<>();
        List<Node> nodes = build.block().nodes;
        int start = nodes.size();
        for (Dag.Step step : dag.steps()) {
            Node[] outputs = expand(step.operation(), arguments(step.inputs(), inputs, results));
            if (outputs == null) {
                // A failed attempt may leave only dead nodes behind.
                nodes.subList(start, nodes.size())
                        .removeIf(node -> node.effect().isObservable());
                return null;
            }
            results.add(outputs);
        }
        return arguments(dag.outputs(), inputs, results);
    }

    private Node[] arguments(List<Dag.Argument> arguments, Node[] inputs, List<Node[]> results) {
        return arguments.stream()
                .map(argument -> argument instanceof Dag.Result result
                        ? results.get(result.step())[result.output()]
                        : argument instanceof Dag.Input input
                                ? inputs[input.index()]
                                : build.number(((Dag.Literal) argument).value()))
                .toArray(Node[]::new);
    }

    private Node @Nullable [] generic(String fullName, Node[] in) {
        String suffix = machine.names.word("");
        if (!fullName.endsWith(suffix) || in.length == 0) {
            return null;
        }
        String name = fullName.substring(0, fullName.length() - suffix.length());
        Node a = in[0];
        Node b = in[in.length - 1];
        Op greater = name.endsWith("u") ? Op.GTU : Op.GT;
        Matcher fixed = Pattern.compile("(shl|shru?)(\\d+)_(32)?").matcher(name);
        Node result =
                switch (name) {
                    case "add",
                            "sub",
                            "mul",
                            "div",
                            "divu",
                            "mod",
                            "modu",
                            "and",
                            "xor",
                            "eq",
                            "gt",
                            "gtu",
                            "min",
                            "max",
                            "minu",
                            "maxu",
                            "abs",
                            "shl",
                            "shr",
                            "shru",
                            "rotl" -> build.make(Op.valueOf(name.toUpperCase(Locale.ROOT)), in);
                    case "ior" -> build.make(Op.OR, in);
                    case "mulhiu" -> build.make(Op.MULHU, in);
                    case "ne" -> build.not(build.make(Op.EQ, in));
                    case "lt", "ltu" -> build.make(greater, b, a);
                    case "le", "leu" -> build.not(build.make(greater, a, b));
                    case "ge", "geu" -> build.not(build.make(greater, b, a));
                    case "neg" -> build.negate(a);
                    case "not" -> build.make(Op.XOR, a, -1);
                    case "andn" -> build.make(Op.AND, a, build.make(Op.XOR, b, -1));
                    case "rotr" -> build.make(Op.ROTL, a, build.make(Op.AND, build.negate(b), build.word.bits() - 1L));
                    case "mac" -> build.make(Op.ADD, a, build.make(Op.MUL, in[1], b));
                    case "shl1add", "shl2add", "shl3add" ->
                        build.make(Op.ADD, build.make(Op.SHL, a, name.charAt(3) - '0'), b);
                    case "sxbw", "sxb" -> build.extend(a, 1, true);
                    case "sxqw", "sxq" -> build.extend(a, Byte.SIZE, true);
                    case "sxhw", "sxh" -> build.extend(a, Short.SIZE, true);
                    case "sxw", "zxw" -> build.extend(a, Integer.SIZE, name.equals("sxw"));
                    case "truncwh" -> build.extend(a, Short.SIZE, false);
                    case "select" -> build.select(build.make(Op.AND, b, 1), a, in[1]);
                    default ->
                        fixed.matches()
                                ? build.make(
                                        Op.valueOf(fixed.group(1).toUpperCase(Locale.ROOT)),
                                        a,
                                        Long.parseLong(fixed.group(2)))
                                : null;
                };
        if (name.equals("addsub")) {
            return new Node[] {build.make(Op.ADD, in), build.make(Op.SUB, in)};
        }
        return result == null ? null : new Node[] {result};
    }
}
