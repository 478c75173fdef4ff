package convoy.explore.design;

import convoy.common.ConvoyException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Tries machines that are built afresh, and remembers which proportions did best. */
final class Builder {
    /** The LUTs of the first machines, if the goal does not tell. */
    private static final List<Integer> SIZES = List.of(2500, 4000, 1500, 6000, 900);

    private final Trials trials;
    private final Goal goal;
    private final Random random;
    private final Map<DesignPoint, Seeds.Style> styles = new LinkedHashMap<>();

    Builder(Trials trials, Goal goal, Random random) {
        this.trials = trials;
        this.goal = goal;
        this.random = random;
    }

    void buildFirst(Mix mix) throws InterruptedException {
        int count = fillsLimit() ? Seeds.STYLES.size() : SIZES.size();
        for (int i = 0; i < count; i++) {
            build(mix, Seeds.STYLES.get(i % Seeds.STYLES.size()), size(SIZES.get(i)), Integer.MAX_VALUE);
        }
        trials.awaitAll();
    }

    /** Two machines for another mix, of about the size of this one. */
    void buildLike(DesignPoint model, Mix mix) throws InterruptedException {
        int luts = size((int) aim(model));
        build(mix, bestStyle(), luts, Integer.MAX_VALUE);
        build(mix, bestStyle().varied(random), luts, model.machine().buses().size());
        trials.awaitAll();
    }

    void buildWithin(Goal smaller, Mix mix) throws InterruptedException {
        build(mix, bestStyle(), smaller.lutLimit(), Integer.MAX_VALUE);
    }

    /** Tries other proportions for the best machine's mix, until so many trials have been started in all. */
    void rebuild(int until) throws InterruptedException {
        for (int attempts = 2 * (until - trials.started()); attempts > 0 && trials.started() < until; attempts--) {
            DesignPoint best = trials.best(goal);
            int luts = size((int) (aim(best) * (0.75 + 0.5 * random.nextDouble())));
            int buses = Math.max(1, best.machine().buses().size() + 2 - random.nextInt(4));
            build(Mix.of(best), bestStyle().varied(random), luts, buses);
        }
        trials.awaitAll();
    }

    /** The LUTs that should just meet the target, if they go with the square root of the speed. */
    private double aim(DesignPoint point) {
        return point.cost().luts() / Math.sqrt(Math.max(0.5, Math.min(4, goal.headroom(point))));
    }

    private boolean fillsLimit() {
        return goal.maxLuts() != null && goal.targetCycles() == null;
    }

    private int size(int otherwise) {
        return fillsLimit() ? goal.lutLimit() : Math.min(otherwise, goal.lutLimit());
    }

    private Seeds.Style bestStyle() {
        return styles.entrySet().stream()
                .min(Comparator.comparingDouble(entry -> goal.loss(entry.getKey())))
                .map(Map.Entry::getValue)
                .orElse(Seeds.STYLES.get(0));
    }

    private void build(Mix mix, Seeds.Style style, int luts, int maxBuses) throws InterruptedException {
        if (trials.areSpent()) {
            return;
        }
        Seeds.Seed seed;
        try {
            seed = Seeds.sized(mix, style, luts, maxBuses);
        } catch (ConvoyException unusualMachine) {
            // The user's machine can still be changed step by step.
            return;
        }
        trials.awaitRoom();
        trials.start(seed.sketch(), seed.description(), result -> result.ifPresent(point -> styles.put(point, style)));
    }
}
