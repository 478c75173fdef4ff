package convoy.common.operation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import convoy.common.operation.Operation.Operand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes operations as an OSAL file, in the element order that OpenASIP's schema demands. Valid names need no escaping. */
public final class OppWriter {
    private final OperationSet known;
    private final StringBuilder xml =
            new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<osal version=\"0.1\">\n");

    private OppWriter(OperationSet known) {
        this.known = known;
    }

    /** Writes the set's own operations, without the built-in ones. */
    public static byte[] write(OperationSet operations) {
        OppWriter writer = new OppWriter(operations);
        operations.custom().forEach(writer::operation);
        return writer.xml.append("</osal>\n").toString().getBytes(UTF_8);
    }

    private void operation(Operation operation) {
        line(1, "<operation>");
        line(2, "<name>" + upper(operation.name()) + "</name>");
        line(2, "<inputs>" + operation.inputs().size() + "</inputs>");
        line(2, "<outputs>" + operation.outputs().size() + "</outputs>");
        operation.properties().forEach(property -> line(2, "<" + OppReader.tagOf(property) + "/>"));
        if (!operation.sharesStateWith().isEmpty()) {
            line(
                    2,
                    operation.sharesStateWith().stream()
                            .map(other -> "<operation name=\"" + upper(other) + "\"/>")
                            .collect(Collectors.joining("", "<affects>", "</affects>")));
        }
        List<Operand> operands = operation.operands().toList();
        for (int i = 0; i < operands.size(); i++) {
            operand(i < operation.inputs().size() ? "in" : "out", i + 1, operands.get(i));
        }
        operation.semantics().forEach(graph -> graph(graph, operation.inputs().size()));
        line(1, "</operation>");
    }

    private void operand(String tag, int id, Operand operand) {
        String swaps = operand.swapsWith().stream()
                .map(other -> "<in id=\"" + other + "\"/>")
                .collect(Collectors.joining());
        String content = (operand.isAddress() ? "<mem-address/>" : "")
                + (swaps.isEmpty() ? "" : "<can-swap>" + swaps + "</can-swap>");
        line(
                2,
                "<" + tag + " id=\"" + id + "\" type=\"" + type(operand) + "\" element-width=\""
                        + operand.elementWidth() + "\" element-count=\"" + operand.elementCount() + "\""
                        + (content.isEmpty() ? "/>" : ">" + content + "</" + tag + ">"));
    }

    private static String type(Operand operand) {
        boolean wide = operand.elementWidth() > Integer.SIZE;
        return switch (operand.type()) {
            case SIGNED -> wide ? "SLongWord" : "SIntWord";
            case UNSIGNED -> wide ? "ULongWord" : "UIntWord";
            case FLOAT -> wide ? "DoubleWord" : operand.elementWidth() > Short.SIZE ? "FloatWord" : "HalfFloatWord";
            case BOOL -> "Bool";
            case RAW -> "RawData";
        };
    }

    private void graph(Dag graph, int inputs) {
        Map<Dag.Argument, String> names = new HashMap<>();
        List<String> temporaries = new ArrayList<>();
        List<String> statements = new ArrayList<>();
        for (int index = 0; index < graph.steps().size(); index++) {
            Dag.Step step = graph.steps().get(index);
            List<String> words = new ArrayList<>(List.of(step.operation()));
            step.inputs().forEach(input -> words.add(name(input, names)));
            for (int output = 0;
                    output
                            < known.find(step.operation())
                                    .orElseThrow()
                                    .outputs()
                                    .size();
                    output++) {
                Dag.Result result = new Dag.Result(index, output);
                int place = graph.outputs().indexOf(result);
                if (place < 0) {
                    temporaries.add("t" + (temporaries.size() + 1));
                }
                names.put(result, place < 0 ? "t" + temporaries.size() : io(inputs + place));
                words.add(name(result, names));
            }
            statements.add("EXEC_OPERATION(" + String.join(", ", words) + ");");
        }
        for (int place = 0; place < graph.outputs().size(); place++) {
            String value = name(graph.outputs().get(place), names);
            if (!value.equals(io(inputs + place))) {
                statements.add(io(inputs + place) + " = " + value + ";");
            }
        }
        line(2, "<trigger-semantics>");
        if (!temporaries.isEmpty()) {
            line(3, "SimValue " + String.join(", ", temporaries) + ";");
        }
        statements.forEach(statement -> line(3, statement));
        line(2, "</trigger-semantics>");
    }

    private static String name(Dag.Argument argument, Map<Dag.Argument, String> results) {
        if (argument instanceof Dag.Input input) {
            return io(input.index());
        }
        return argument instanceof Dag.Literal literal
                ? Long.toString(literal.value())
                : requireNonNull(results.get(argument));
    }

    private static String io(int index) {
        return "IO(" + (index + 1) + ")";
    }

    private static String upper(String name) {
        return name.toUpperCase(Locale.ROOT);
    }

    private void line(int depth, String content) {
        xml.append("  ".repeat(depth)).append(content).append('\n');
    }
}
