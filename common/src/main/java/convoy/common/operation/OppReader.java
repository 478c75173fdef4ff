package convoy.common.operation;

import static java.util.Objects.requireNonNull;

import convoy.common.ConvoyException;
import convoy.common.io.XmlElement;
import convoy.common.io.XmlReader;
import convoy.common.operation.Operation.Operand;
import convoy.common.operation.Operation.OperandType;
import convoy.common.operation.Operation.Property;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads OSAL operation files. They are read together, since one's semantics may use another's operations. */
public final class OppReader {
    private static final int MAX_OPERANDS = 1024;
    private static final int MAX_WIDTH = 1 << 16;
    private static final Pattern NAME = Pattern.compile("[a-z_][0-9a-z_]{0,254}");
    private static final Map<String, Property> FLAGS = Map.of(
            "reads-memory",
            Property.READS_MEMORY,
            "writes-memory",
            Property.WRITES_MEMORY,
            "trap",
            Property.TRAP,
            "side-effects",
            Property.SIDE_EFFECTS,
            "clocked",
            Property.CLOCKED,
            "control-flow",
            Property.CONTROL_FLOW,
            "is-call",
            Property.CALL,
            "is-branch",
            Property.BRANCH);
    private static final Map<String, Operand> TYPES = Map.of(
            "SIntWord",
            scalar(OperandType.SIGNED, 32),
            "UIntWord",
            scalar(OperandType.UNSIGNED, 32),
            "SLongWord",
            scalar(OperandType.SIGNED, 64),
            "ULongWord",
            scalar(OperandType.UNSIGNED, 64),
            "HalfFloatWord",
            scalar(OperandType.FLOAT, 16),
            "FloatWord",
            scalar(OperandType.FLOAT, 32),
            "DoubleWord",
            scalar(OperandType.FLOAT, 64),
            "Bool",
            scalar(OperandType.BOOL, 1),
            "RawData",
            scalar(OperandType.RAW, 32));

    private final SortedMap<String, XmlElement> definitions = new TreeMap<>();

    /** Adds a file. Of several definitions of one name, the first stays. */
    public OppReader add(String displayName, byte[] xml) {
        XmlElement root = XmlReader.read(displayName, xml, "osal");
        root.allowOnly("operation");
        root.children().forEach(operation -> definitions.putIfAbsent(name(operation.one("name")), operation));
        return this;
    }

    public OperationSet operations() {
        // A file states a shared state on one side only; the model has it on both.
        Map<String, Set<String>> related = new HashMap<>();
        definitions.forEach((name, element) -> {
            for (XmlElement list : element.children()) {
                if (list.tag().equals("affects") || list.tag().equals("affected-by")) {
                    for (XmlElement entry : list.all("operation")) {
                        String other = name(entry.attribute("name"));
                        related.computeIfAbsent(name, key -> new TreeSet<>()).add(other);
                        related.computeIfAbsent(other, key -> new TreeSet<>()).add(name);
                    }
                }
            }
        });
        OperationSet signatures = new OperationSet(definitions.entrySet().stream()
                .map(entry ->
                        signature(entry.getKey(), entry.getValue(), related.getOrDefault(entry.getKey(), Set.of())))
                .toList());
        return new OperationSet(signatures.custom().stream()
                .map(operation -> withSemantics(operation, signatures))
                .toList());
    }

    static String tagOf(Property property) {
        return FLAGS.keySet().stream()
                .filter(tag -> FLAGS.get(tag) == property)
                .findFirst()
                .orElseThrow();
    }

    private Operation withSemantics(Operation operation, OperationSet known) {
        List<Dag> semantics = requireNonNull(definitions.get(operation.name())).all("trigger-semantics").stream()
                .filter(element -> !element.text().isEmpty())
                .flatMap(element -> graph(element, operation, known).stream())
                .filter(dag -> !dag.steps().isEmpty() || !dag.outputs().isEmpty())
                // A graph that uses the operation itself defines nothing.
                .filter(dag ->
                        dag.steps().stream().noneMatch(step -> step.operation().equals(operation.name())))
                .toList();
        return new Operation(
                operation.name(),
                operation.inputs(),
                operation.outputs(),
                operation.properties(),
                operation.sharesStateWith(),
                semantics);
    }

    private static Optional<Dag> graph(XmlElement element, Operation operation, OperationSet known) {
        try {
            return Optional.of(DagParser.parse(element, operation, known));
        } catch (ConvoyException fault) {
            // OpenASIP ships faulty graphs for some base operations, which are built in and need none.
            if (OperationSet.BASE.find(operation.name()).isPresent()) {
                return Optional.empty();
            }
            throw fault;
        }
    }

    private static Operation signature(String name, XmlElement element, Set<String> related) {
        element.allowOnly(Stream.concat(
                        FLAGS.keySet().stream(),
                        Stream.of(
                                "name",
                                "description",
                                "inputs",
                                "outputs",
                                "affects",
                                "affected-by",
                                "in",
                                "out",
                                "trigger-semantics"))
                .toArray(String[]::new));
        int inputs = element.one("inputs").asInt(0, MAX_OPERANDS);
        int outputs = element.one("outputs").asInt(0, MAX_OPERANDS);
        List<Operand> operands = new ArrayList<>(Collections.nCopies(inputs + outputs, scalar(OperandType.SIGNED, 32)));
        for (XmlElement input : element.all("in")) {
            operands.set(input.attribute("id").asInt(1, inputs) - 1, operand(input, inputs));
        }
        for (XmlElement output : element.all("out")) {
            operands.set(output.attribute("id").asInt(inputs + 1, inputs + outputs) - 1, operand(output, inputs));
        }
        return new Operation(
                name,
                List.copyOf(operands.subList(0, inputs)),
                List.copyOf(operands.subList(inputs, operands.size())),
                FLAGS.entrySet().stream()
                        .filter(flag -> element.has(flag.getKey()))
                        .map(Map.Entry::getValue)
                        .sorted()
                        .toList(),
                List.copyOf(related),
                List.of());
    }

    private static Operand operand(XmlElement element, int inputs) {
        element.allowOnly("mem-address", "mem-data", "mem-units", "can-swap");
        Operand plain =
                TYPES.get(element.attributes().getOrDefault("type", "SIntWord").strip());
        if (plain == null) {
            throw element.error("operand type " + element.attribute("type").quotedText() + " is not one of "
                    + new TreeSet<>(TYPES.keySet()));
        }
        return new Operand(
                plain.type(),
                size(element, "element-width", plain.elementWidth()),
                size(element, "element-count", 1),
                element.has("mem-address"),
                element.all("can-swap").stream()
                        .flatMap(list -> list.all("in").stream())
                        .map(other -> other.attribute("id").asInt(1, inputs))
                        .toList());
    }

    private static int size(XmlElement element, String attribute, int fallback) {
        return element.attributes().containsKey(attribute)
                ? element.attribute(attribute).asInt(1, MAX_WIDTH)
                : fallback;
    }

    private static Operand scalar(OperandType type, int width) {
        return new Operand(type, width, 1, false, List.of());
    }

    private static String name(XmlElement element) {
        String name = element.text().toLowerCase(Locale.ROOT);
        if (!NAME.matcher(name).matches()) {
            throw element.error(element.quotedText() + " is not a valid operation name: use letters, digits and '_'");
        }
        return name;
    }
}
