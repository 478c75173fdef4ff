package convoy.benchmarks.costs;

import convoy.hardware.cost.Counts;
import convoy.hardware.cost.Part;
import convoy.hardware.cost.Route;
import convoy.hardware.cost.Structure;
import convoy.hardware.cost.Term;
import convoy.hardware.cost.Weights;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the weights by least squares. None may be negative, so that more hardware never looks cheaper, and each is drawn
 * a little towards its nominal value, which decides what the machines leave open.
 */
final class Fit {
    /** A machine as the model sees it, and as Yosys does. */
    record Sample(String name, Structure structure, Synthesis synthesis) {}

    /** An error of {@code scale} counts as 1. */
    private record Observation(Counts counts, double measured, double scale) {}

    private static final int SWEEPS = 2000;
    private static final int DELAY_ROUNDS = 20;

    private final Weights weights = new Weights(new EnumMap<>(Term.class));

    private Fit() {}

    static Weights of(List<Sample> samples) {
        Fit fit = new Fit();
        List<Observation> areas = new ArrayList<>();
        for (Sample sample : samples) {
            for (Part part : sample.structure.parts()) {
                int luts = luts(sample.synthesis, part);
                // Errors grow with a module, but more slowly, and large modules matter more to the sum.
                areas.add(new Observation(part.luts(), luts, Math.pow(luts + 20, 0.75) / 2));
            }
        }
        fit.solve(areas);
        // Which route is the critical one depends on the weights.
        for (int round = 0; round < DELAY_ROUNDS; round++) {
            fit.solve(samples.stream().map(fit::criticalPath).toList());
        }
        return fit.weights;
    }

    /** Some of the interconnect's LUTs only serve to watch the buses, and vanish when the modules are joined. */
    static int luts(Synthesis synthesis, Part part) {
        Map<String, Synthesis.Cells> modules = synthesis.modules();
        int vanished =
                modules.get("design hierarchy").luts() - synthesis.total().luts();
        return part.kind() == Part.Kind.INTERCONNECT
                ? Math.max(0, cells(synthesis, part).luts() - vanished)
                : cells(synthesis, part).luts();
    }

    static Synthesis.Cells cells(Synthesis synthesis, Part part) {
        String module =
                switch (part.kind()) {
                    case FETCH, DECODER, INTERCONNECT -> part.kind().toString();
                    case FUNCTION_UNIT -> "fu_" + part.name();
                    case REGISTER_FILE -> "rf_" + part.name();
                    case IMMEDIATE_UNIT -> "iu_" + part.name();
                };
        return synthesis.modules().getOrDefault("tta_" + module, new Synthesis.Cells(0, 0, 0));
    }

    private Observation criticalPath(Sample sample) {
        Route longest = Collections.max(
                sample.structure.routes(),
                Comparator.comparingDouble(route -> route.delay().weighed(weights)));
        return new Observation(longest.delay(), sample.synthesis.delay(), sample.synthesis.delay() / 10);
    }

    /** Coordinate descent, in which a weight that would be negative stays at zero. */
    private void solve(List<Observation> observations) {
        double[] errors = observations.stream()
                .mapToDouble(each -> (each.measured - each.counts.weighed(weights)) / each.scale)
                .toArray();
        for (int sweep = 0; sweep < SWEEPS; sweep++) {
            for (Term term : Term.values()) {
                if (term != Term.STORAGE_LUT) {
                    improve(term, observations, errors);
                }
            }
        }
    }

    private void improve(Term term, List<Observation> observations, double[] errors) {
        double[] column = observations.stream()
                .mapToDouble(each -> each.counts.of(term) / each.scale)
                .toArray();
        double slope = 0;
        double curvature = 0;
        for (int i = 0; i < errors.length; i++) {
            slope += column[i] * errors[i];
            curvature += column[i] * column[i];
        }
        if (curvature == 0) {
            return;
        }
        double pull = 1 / Math.pow(0.4 * term.nominal() + (term.name().endsWith("DELAY") ? 0 : 0.1), 2);
        double old = weights.applyAsDouble(term);
        double weight = Math.max(0, old + (slope + pull * (term.nominal() - old)) / (curvature + pull));
        weights.values().put(term, weight);
        for (int i = 0; i < errors.length; i++) {
            errors[i] -= column[i] * (weight - old);
        }
    }
}
