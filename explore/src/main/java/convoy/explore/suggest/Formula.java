package convoy.explore.suggest;

import convoy.common.operation.Operation;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes a fused operation's graph for people, with C's operators where a step has one, and inputs from {@code a} on. */
public final class Formula {
    private static final Map<String, String> OPERATORS = Map.ofEntries(
            Map.entry("add", "+"),
            Map.entry("sub", "-"),
            Map.entry("mul", "*"),
            Map.entry("and", "&"),
            Map.entry("ior", "|"),
            Map.entry("xor", "^"),
            Map.entry("shl", "<<"),
            Map.entry("shr", ">>"),
            Map.entry("shru", ">>>"),
            Map.entry("eq", "=="),
            Map.entry("ne", "!="),
            Map.entry("gt", ">"));

    /** A larger constant is more often a mask than a count. */
    private static final int MAX_DECIMAL = 255;

    private final int bits;

    /** The names of the steps that are used more than once. */
    private final Map<Graph, String> temporaries = new HashMap<>();

    private Formula(int bits) {
        this.bits = bits;
    }

    /** Empty for a base operation. */
    public static String of(Operation operation) {
        return operation.semantics().isEmpty()
                ? ""
                : new Formula(operation.inputs().get(0).elementWidth())
                        .statements(Graph.of(operation.semantics().get(0)));
    }

    private String statements(Graph graph) {
        List<Graph> uses =
                graph.steps().stream().flatMap(step -> step.operands.stream()).toList();
        StringBuilder text = new StringBuilder();
        for (Graph step : graph.steps()) {
            if (Collections.frequency(uses, step) > 1) {
                String name = "t" + (temporaries.size() + 1);
                text.append(name).append(" = ").append(text(step)).append("; ");
                temporaries.put(step, name);
            }
        }
        return text + text(graph);
    }

    private String text(Graph graph) {
        String name = temporaries.get(graph);
        if (name != null) {
            return name;
        }
        if (graph.isInput()) {
            return Character.toString('a' + (int) graph.number);
        }
        if (graph.isLiteral()) {
            return graph.number >= -MAX_DECIMAL && graph.number <= MAX_DECIMAL
                    ? Long.toString(graph.number)
                    : "0x" + Long.toHexString(graph.number & (-1L >>> (Long.SIZE - bits)));
        }
        List<Graph> operands = graph.operands;
        String operator = OPERATORS.get(graph.stem());
        if (operator != null) {
            return operand(operands.get(0)) + " " + operator + " " + operand(operands.get(1));
        }
        if (graph.stem().equals("select")) {
            return operand(operands.get(2)) + " ? " + operand(operands.get(0)) + " : " + operand(operands.get(1));
        }
        return operands.stream().map(this::text).collect(Collectors.joining(", ", graph.operation + "(", ")"));
    }

    private String operand(Graph graph) {
        boolean infix = OPERATORS.containsKey(graph.stem()) || graph.stem().equals("select");
        return infix && !temporaries.containsKey(graph) ? "(" + text(graph) + ")" : text(graph);
    }
}
