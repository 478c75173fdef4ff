package convoy.explore.design;

import convoy.common.ConvoyException;
import convoy.explore.design.Trimming.Trimmed;
import convoy.hardware.cost.HardwareCost;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** Draws changes to a measured machine, and lets the cost model choose among them. It learns from what was tried. */
final class Neighbourhood {
    /** How many neighbours the model compares for each that is compiled. */
    private static final int SIFTED = 4;

    private static final int MAX_DRAWS = 24;
    private static final int REMEMBERED = 512;

    /** The compiler's heuristics vary by about this share, so a neighbour that looks no worse than that may still win. */
    private static final double NOISE = 0.015;

    /** What is left of a mutation's chance and promise each time that it fails. */
    private static final double DOUBT = 0.35;

    /** Likewise for all others of its kind, down to a floor. */
    private static final double DOUBT_IN_KIND = 0.85;

    private static final double LEAST_TRUST_IN_KIND = 0.2;

    /** What is left of them once it has had no effect at all. */
    private static final double DISMISSED = 0.05;

    /** The power to which all trust is raised after a success. */
    private static final double FORGIVING = 0.85;

    /**
     * A machine to try.
     *
     * @param gain a guess at how far it lowers the loss
     */
    record Neighbour(Sketch sketch, List<Mutation> mutations, double gain) {
        String description() {
            return mutations.stream().map(Mutation::description).collect(Collectors.joining("; "));
        }
    }

    /** All that a neighbour is made from. */
    private record Recipe(DesignPoint parent, List<Mutation> mutations, int maxLuts, boolean keepsUnused) {
        Optional<Trimmed> follow() {
            Sketch sketch = parent.sketch();
            try {
                for (Mutation mutation : mutations) {
                    sketch = Wiring.connectNew(mutation.edit().apply(sketch), sketch.machine(), parent);
                }
            } catch (ConvoyException doesNotApply) {
                return Optional.empty();
            }
            if (sketch.machine().equals(parent.machine())) {
                return Optional.empty();
            }
            sketch = keepsUnused ? sketch : Trimming.withoutUnusedOperations(sketch, parent);
            return Optional.of(Trimming.toLuts(sketch, Wiring.trafficOf(parent), maxLuts));
        }
    }

    /** Most draws repeat an earlier one. Some edits are random, so what is forgotten must not depend on timing. */
    private final Map<Recipe, Optional<Trimmed>> recent = new LinkedHashMap<>() {
        @Override
        protected boolean removeEldestEntry(Map.Entry<Recipe, Optional<Trimmed>> eldest) {
            return size() > REMEMBERED;
        }
    };

    private final Random random;
    private final Map<String, Double> trust = new HashMap<>();
    private final Map<Mutation.Kind, Double> trustInKinds = new EnumMap<>(Mutation.Kind.class);
    private final Set<DesignPoint> needingUnused = new HashSet<>();
    private final Set<String> dismissed = new HashSet<>();

    Neighbourhood(Random random) {
        this.random = random;
    }

    /** The most promising of a few neighbours that are worth a trial. */
    Optional<Neighbour> draw(DesignPoint parent, List<Mutation> mutations, Goal goal, Predicate<Sketch> isNew) {
        List<Neighbour> drawn = new ArrayList<>();
        for (int draw = 0; draw < MAX_DRAWS && drawn.size() < SIFTED && !mutations.isEmpty(); draw++) {
            List<Mutation> chosen = new ArrayList<>(List.of(pick(mutations)));
            // A part that is added often pays only once another has made room for it, or serves it.
            while (chosen.size() < 3 && random.nextInt(3) == 0) {
                chosen.add(pick(mutations));
            }
            Optional<Neighbour> neighbour = make(
                            parent, chosen.stream().distinct().toList(), goal)
                    .filter(each -> each.gain > -NOISE && isNew.test(each.sketch));
            neighbour.ifPresent(drawn::add);
            if (neighbour.isEmpty() && chosen.size() == 1) {
                doubt(chosen);
            }
        }
        return drawn.stream().max(Comparator.comparingDouble(Neighbour::gain));
    }

    /** Empty if a mutation does not apply, or the result cannot be brought within the goal's LUTs. */
    Optional<Neighbour> make(DesignPoint parent, List<Mutation> mutations, Goal goal) {
        Trimmed trimmed = recent.computeIfAbsent(
                        new Recipe(parent, mutations, goal.lutLimit(), needingUnused.contains(parent)), Recipe::follow)
                .orElse(null);
        if (trimmed == null) {
            return Optional.empty();
        }
        double promise = -trimmed.slowdown();
        for (Mutation mutation : mutations) {
            promise += mutation.promise() * (mutation.promise() > 0 ? trust(mutation) : 1);
        }
        Sketch sketch = trimmed.sketch();
        HardwareCost cost = sketch.cost();
        if (!cost.omitted().isEmpty()
                || goal.wouldMiss(parent, -promise - NOISE)
                || (goal.allows(parent.cost()) && !goal.allows(cost))) {
            return Optional.empty();
        }
        Goal.Weights weights = goal.weights(parent);
        double gain = weights.cycles() * promise + weights.of(parent.cost()) - weights.of(cost);
        double trusted = mutations.stream().mapToDouble(this::trust).reduce(1, Math::min);
        return Optional.of(new Neighbour(sketch, mutations, gain > 0 ? gain * trusted : gain));
    }

    void doubt(List<Mutation> failed) {
        double share = StrictMath.pow(DOUBT, 1.0 / Math.max(1, failed.size()));
        failed.forEach(mutation -> trust.merge(mutation.description(), share, (a, b) -> a * b));
    }

    /** These were measured, and did not help. */
    void doubtKinds(List<Mutation> failed) {
        failed.forEach(mutation ->
                trustInKinds.merge(mutation.kind(), DOUBT_IN_KIND, (a, b) -> Math.max(LEAST_TRUST_IN_KIND, a * b)));
    }

    /** An operation that never runs can still steer the compiler. If one of these does, all neighbours would suffer. */
    void keepUnusedOperations(DesignPoint parent) {
        needingUnused.add(parent);
    }

    /** These left the cycles just as they were, so the compiler has no use for what they add. */
    void dismiss(List<Mutation> idle) {
        idle.stream().filter(each -> each.promise() > 0).forEach(each -> dismissed.add(each.description()));
    }

    /** These have made a better machine, on which even what failed before may succeed. */
    void trustAgain(List<Mutation> helpful) {
        helpful.forEach(mutation -> trust.remove(mutation.description()));
        helpful.forEach(mutation -> trustInKinds.remove(mutation.kind()));
        trustInKinds.replaceAll((kind, share) -> StrictMath.pow(share, FORGIVING));
        trust.replaceAll((description, share) -> StrictMath.pow(share, FORGIVING));
    }

    private double trust(Mutation mutation) {
        return trust.getOrDefault(mutation.description(), 1.0)
                * trustInKinds.getOrDefault(mutation.kind(), 1.0)
                * (dismissed.contains(mutation.description()) ? DISMISSED : 1);
    }

    private Mutation pick(List<Mutation> mutations) {
        Map<Mutation.Kind, Double> appeals = new EnumMap<>(Mutation.Kind.class);
        mutations.forEach(each -> appeals.merge(each.kind(), appeal(each), Double::sum));
        ToDoubleFunction<Mutation> weight =
                each -> each.kind().share * trust(each) * appeal(each) / (0.1 + appeals.getOrDefault(each.kind(), 0.0));
        double left =
                random.nextDouble() * mutations.stream().mapToDouble(weight).sum();
        for (Mutation mutation : mutations) {
            left -= weight.applyAsDouble(mutation);
            if (left <= 0) {
                return mutation;
            }
        }
        return mutations.get(mutations.size() - 1);
    }

    /** Great gains come first, and of the savings those that cost the fewest cycles. */
    private static double appeal(Mutation mutation) {
        return mutation.promise() > 0 ? 0.02 + 10 * mutation.promise() : 0.1 / (1 - 100 * mutation.promise());
    }
}
