package convoy.explore.suggest;

import convoy.common.measure.DataFlow;
import convoy.explore.suggest.Cuts.Occurrence;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;

/** A block that runs often, with the graphs in it and what the present machine makes of it. */
final class HotBlock {
    final DataFlow.Block code;
    final String function;

    /** The part of the programs' time that one cycle of the block's estimate stands for. */
    double weight;

    /** Falls when savings that were expected here do not come. */
    double trust = 1;

    private final Map<Graph, List<Occurrence>> occurrences = new LinkedHashMap<>();

    /** By node, the best graph with that root that the machine has. */
    private @Nullable Occurrence[] chosen;

    private double cycles;

    /** A block that is not {@code mined} only has its cycles estimated. */
    HotBlock(DataFlow.Block code, boolean mined) {
        this.code = code;
        function = Program.name(code.function());
        for (Occurrence occurrence : mined ? Cuts.of(code) : List.<Occurrence>of()) {
            occurrences
                    .computeIfAbsent(occurrence.graph(), unused -> new ArrayList<>())
                    .add(occurrence);
        }
        chosen = new Occurrence[code.nodes().size()];
    }

    /** Makes a machine the present one. */
    void adopt(Resources machine) {
        chosen = choose(new Occurrence[chosen.length], machine.graphs().keySet());
        cycles = BlockTime.estimate(code, chosen, machine);
    }

    double cycles() {
        return cycles;
    }

    boolean holds(Graph graph) {
        return occurrences.containsKey(graph);
    }

    /** The part of the programs' time that a candidate would save here. {@code grown} has it. */
    double saving(Candidate candidate, Resources grown) {
        Collection<Graph> graphs = candidate.graphs().keySet();
        if (!graphs.isEmpty() && graphs.stream().noneMatch(this::holds)) {
            return 0;
        }
        return weight * trust * (cycles - BlockTime.estimate(code, choose(chosen.clone(), graphs), grown));
    }

    private @Nullable Occurrence[] choose(@Nullable Occurrence[] best, Collection<Graph> graphs) {
        // In a fixed order, since the first of equals wins.
        for (Graph graph : graphs.stream()
                .filter(this::holds)
                .sorted((a, b) -> a.toString().compareTo(b.toString()))
                .toList()) {
            for (Occurrence occurrence : occurrences.getOrDefault(graph, List.of())) {
                Occurrence rival = best[occurrence.root()];
                if (rival == null || occurrence.saving() > rival.saving()) {
                    best[occurrence.root()] = occurrence;
                }
            }
        }
        return best;
    }

    /** Tells of each graph, far more cheaply than {@link #saving}, the weighted moves that it would save. */
    void forEachGraph(ObjDoubleConsumer<Graph> action) {
        double[] saved = new double[chosen.length];
        for (int root = chosen.length - 1; root >= 0; root--) {
            Occurrence present = chosen[root];
            if (present != null && saved[root] == 0) {
                Arrays.stream(present.inner()).forEach(node -> saved[node] = present.saving() / present.inner().length);
            }
        }
        occurrences.forEach((graph, places) -> {
            double moves = 0;
            for (Occurrence place : places) {
                double more = place.saving();
                for (int node : place.inner()) {
                    more -= saved[node];
                }
                moves += Math.max(0, more);
            }
            action.accept(graph, weight * trust * moves);
        });
    }
}
