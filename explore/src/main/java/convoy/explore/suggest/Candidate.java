package convoy.explore.suggest;

import convoy.common.ContentKey;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One fused operation, or base operations that are added together.
 *
 * @param graphs what the compiler would fuse into them, with each one's operation
 */
record Candidate(List<Operation> operations, Map<Graph, String> graphs) {
    private static final int STEPS_IN_NAME = 3;
    private static final int HASH_DIGITS = 6;

    static Candidate base(List<String> names, Map<Graph, String> graphs) {
        return new Candidate(
                names.stream()
                        .map(name -> OperationSet.BASE.find(name).orElseThrow())
                        .toList(),
                graphs);
    }

    /** Its name follows from the graph, so that the files of different runs never disagree about one. */
    static Candidate fused(Graph graph, int wordBits) {
        List<String> steps =
                graph.steps().stream().map(step -> step.operation).distinct().toList();
        String name = String.join("_", steps.subList(Math.max(0, steps.size() - STEPS_IN_NAME), steps.size())) + "_"
                + ContentKey.ofText(graph.toString(), Integer.toString(wordBits))
                        .hex()
                        .substring(0, HASH_DIGITS);
        List<Operation.Property> properties = steps.stream()
                .flatMap(step -> OperationSet.BASE.find(step).orElseThrow().properties().stream())
                .toList();
        boolean gives = !properties.contains(Operation.Property.WRITES_MEMORY);
        Operation.Operand word = new Operation.Operand(Operation.OperandType.UNSIGNED, wordBits, 1, false, List.of());
        Operation operation = new Operation(
                name,
                List.copyOf(Collections.nCopies(graph.inputs(), word)),
                gives ? List.of(word) : List.of(),
                properties,
                List.of(),
                List.of(graph.toDag(gives)));
        return new Candidate(List.of(operation), Map.of(graph, name));
    }

    String name() {
        return operations.stream().map(Operation::name).collect(Collectors.joining(", "));
    }
}
