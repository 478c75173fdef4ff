package convoy.explore.suggest;

import convoy.common.measure.DataFlow;
import convoy.common.operation.OperationSet;
import convoy.explore.sweep.Emulations;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The base operations that a machine lacks and that the compiler would use. */
final class BaseCandidates {
    /** A jump needs a test and its opposite, as the compiler chooses which way falls through. */
    private static final List<List<String>> BRANCHES = List.of(
            List.of("beq", "bne"),
            List.of("bgt", "ble"),
            List.of("bgtu", "bleu"),
            List.of("beq", "bne", "bgt", "ble", "bgtu", "bleu"));

    /** About how many operations it takes to build one that has no routine, such as a rotation or a minimum. */
    private static final int EXPANSION_SIZE = 3;

    private static final int HIGH_PRODUCT_SIZE = 14;

    /** The part of an emulation routine's cycles that its operation would save. */
    private static final double SAVED_OF_ROUTINE = 0.7;

    private BaseCandidates() {}

    /** Those whose saving {@link BlockTime} can tell. {@code occurs} tells whether hot code has a graph. */
    static List<Candidate> modelled(Resources machine, int wordBits, Predicate<Graph> occurs) {
        // Indexed accesses share an adder, so all but the first are nearly free.
        Map<String, Map<Graph, String>> groups = new LinkedHashMap<>();
        Idioms.of(wordBits).forEach((graph, name) -> {
            if (!machine.has(name) && occurs.test(graph)) {
                groups.computeIfAbsent(
                                name.matches("a(ld|st).*") ? name.substring(0, 3) : name,
                                unused -> new LinkedHashMap<>())
                        .put(graph, name);
            }
        });
        List<Candidate> candidates = new ArrayList<>();
        groups.values().forEach(graphs -> candidates.add(Candidate.base(List.copyOf(graphs.values()), graphs)));
        List<List<String>> others = new ArrayList<>(List.of(List.of(machine.select())));
        if (wordBits == Integer.SIZE) {
            others.addAll(BRANCHES);
            others.add(List.of("hwloop"));
        }
        others.stream()
                .map(names -> lacking(names, machine))
                .filter(names -> !names.isEmpty())
                .distinct()
                .forEach(names -> candidates.add(Candidate.base(names, Map.of())));
        return candidates;
    }

    /** Those that are built from others or by a routine, with the share of a program's cycles that each would save. */
    static Map<String, Double> emulated(Program program, Resources machine, int wordBits) {
        Map<String, Double> savings = new TreeMap<>();
        for (DataFlow.Expansion expansion : program.flow().expansions()) {
            int size = expansion.operation().startsWith("mul") ? HIGH_PRODUCT_SIZE : EXPANSION_SIZE;
            double cycles = (size - 1) * Math.max(0.5, DataFlow.cost(2) / machine.buses());
            savings.merge(
                    expansion.operation(),
                    Math.min(program.shareOf(expansion.function()), expansion.runs() * cycles / program.cycles()),
                    Double::sum);
        }
        program.usage().procedures().forEach(routine -> {
            for (String operation : Emulations.operationsFor(routine.name(), wordBits)) {
                savings.merge(operation, SAVED_OF_ROUTINE * program.shareOf(routine.name()), Double::sum);
            }
        });
        savings.keySet()
                .removeIf(name ->
                        machine.has(name) || OperationSet.BASE.find(name).isEmpty());
        return savings;
    }

    private static List<String> lacking(List<String> names, Resources machine) {
        return names.stream().filter(name -> !machine.has(name)).toList();
    }
}
