package convoy.explore.suggest;

import convoy.common.operation.Operation;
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

    private Formula() {}

    /** Empty for a base operation. */
    public static String of(Operation operation) {
        return operation.semantics().isEmpty()
                ? ""
                : text(
                        Graph.of(operation.semantics().get(0)),
                        operation.inputs().get(0).elementWidth());
    }

    private static String text(Graph graph, int bits) {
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
            return operand(operands.get(0), bits) + " " + operator + " " + operand(operands.get(1), bits);
        }
        if (graph.stem().equals("select")) {
            return operand(operands.get(2), bits) + " ? " + operand(operands.get(0), bits) + " : "
                    + operand(operands.get(1), bits);
        }
        return operands.stream()
                .map(operand -> text(operand, bits))
                .collect(Collectors.joining(", ", graph.operation + "(", ")"));
    }

    private static String operand(Graph graph, int bits) {
        boolean infix = OPERATORS.containsKey(graph.stem()) || graph.stem().equals("select");
        return infix ? "(" + text(graph, bits) + ")" : text(graph, bits);
    }
}
