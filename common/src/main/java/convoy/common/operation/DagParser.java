package convoy.common.operation;

import convoy.common.io.Tokens;
import convoy.common.io.XmlElement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Parses the language of {@code trigger-semantics}: declarations, operation steps and renamings. */
final class DagParser {
    private static final Pattern TOKEN = Pattern.compile("\\w++");
    private static final Pattern BLANK = Pattern.compile("\\s++|//[^\\n]*+|(?s:/\\*.*?\\*/)");

    /** Where a value is kept: a temporary's name, or an operand as {@code IO(n)}. */
    private final Map<String, Dag.Argument> values = new HashMap<>();

    private final List<Dag.Step> steps = new ArrayList<>();
    private final Tokens tokens;
    private final Operation defined;
    private final OperationSet known;

    private DagParser(XmlElement semantics, Operation defined, OperationSet known) {
        this.defined = defined;
        this.known = known;
        tokens = new Tokens(
                semantics.text(),
                TOKEN,
                BLANK,
                (line, problem) ->
                        semantics.error("line " + line + " of the semantics of " + defined.name() + ": " + problem));
    }

    /** The other operations are needed to tell each step's inputs from its outputs. */
    static Dag parse(XmlElement semantics, Operation defined, OperationSet known) {
        return new DagParser(semantics, defined, known).dag();
    }

    private Dag dag() {
        int inputs = defined.inputs().size();
        for (int i = 0; i < inputs; i++) {
            values.put(operand(i + 1), new Dag.Input(i));
        }
        while (!tokens.peek().isEmpty()) {
            if (!tokens.accept(";")) {
                statement();
                tokens.expect(";");
            }
        }
        List<Dag.Argument> outputs = new ArrayList<>();
        for (int i = 1; i <= defined.outputs().size(); i++) {
            outputs.add(value(operand(inputs + i), " is never written"));
        }
        return new Dag(List.copyOf(steps), List.copyOf(outputs));
    }

    private void statement() {
        if (tokens.accept("EXEC_OPERATION") || tokens.accept("OP")) {
            step();
            return;
        }
        String first = place();
        if (tokens.accept("=")) {
            values.put(first, input());
            return;
        }
        do {
            tokens.name();
        } while (tokens.accept(","));
    }

    private void step() {
        tokens.expect("(");
        String name = tokens.name().toLowerCase(Locale.ROOT);
        Operation applied = known.find(name).orElseThrow(() -> tokens.error("there is no operation " + name));
        List<Dag.Argument> inputs = new ArrayList<>();
        int operands = applied.inputs().size() + applied.outputs().size();
        for (int i = 0; i < operands; i++) {
            if (!tokens.accept(",")) {
                throw tokens.expected("',' since " + name + " takes " + operands + " operands");
            }
            if (i < applied.inputs().size()) {
                inputs.add(input());
            } else {
                values.put(place(), new Dag.Result(steps.size(), i - inputs.size()));
            }
        }
        if (!tokens.accept(")")) {
            throw tokens.expected("')' since " + name + " takes " + operands + " operands");
        }
        steps.add(new Dag.Step(name, List.copyOf(inputs)));
    }

    private Dag.Argument input() {
        return tokens.atName() ? value(place(), " is read before it is written") : new Dag.Literal(tokens.number());
    }

    private Dag.Argument value(String place, String complaint) {
        Dag.Argument value = values.get(place);
        if (value == null) {
            throw tokens.error(place + complaint);
        }
        return value;
    }

    private String place() {
        String name = tokens.name();
        if (!name.equals("IO")) {
            return name;
        }
        tokens.expect("(");
        long number = tokens.number(
                1, (long) defined.inputs().size() + defined.outputs().size());
        tokens.expect(")");
        return operand(number);
    }

    private static String operand(long number) {
        return "IO(" + number + ")";
    }
}
