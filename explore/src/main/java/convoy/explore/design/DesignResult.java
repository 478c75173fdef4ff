package convoy.explore.design;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a search has found.
 *
 * @param start the user's machine, if there was one
 * @param points every machine that ran the programs right, of which there is at least one
 * @param remembered how many of the trials came from the cache
 */
public record DesignResult(
        Goal goal, @Nullable DesignPoint start, List<DesignPoint> points, int trials, int remembered) {
    /** Of two machines whose LUTs differ by less than this factor, the front shows only the faster. */
    private static final double SPACING = 1.08;

    /** Empty if no machine meets the goal. */
    public Optional<DesignPoint> best() {
        return Optional.of(nearest()).filter(goal::isMetBy);
    }

    private DesignPoint nearest() {
        return goal.choose(points);
    }

    /** The front of run time against LUTs, the smallest first. It has the best machine, or the one that came nearest. */
    public List<DesignPoint> front() {
        DesignPoint nearest = nearest();
        List<DesignPoint> front = new ArrayList<>();
        points.stream()
                .filter(point -> goal.allows(point.cost()))
                .sorted(Comparator.<DesignPoint>comparingInt(
                                point -> point.cost().luts())
                        .thenComparingDouble(DesignPoint::microseconds))
                .forEach(point -> {
                    if (front.isEmpty()
                            || point.microseconds()
                                    < front.get(front.size() - 1).microseconds()) {
                        front.add(point);
                    }
                });
        List<DesignPoint> spaced = new ArrayList<>(List.of(nearest));
        Collections.reverse(front);
        for (DesignPoint point : front) {
            if (spaced.stream().noneMatch(other -> hides(other, point))) {
                spaced.add(point);
            }
        }
        spaced.sort(Comparator.comparingInt(point -> point.cost().luts()));
        return spaced;
    }

    private static boolean hides(DesignPoint shown, DesignPoint other) {
        return shown.microseconds() <= Goal.AS_FAST * other.microseconds()
                && shown.cost().luts() < SPACING * other.cost().luts();
    }

    /** Why there is no best machine. */
    public String shortfall() {
        DesignPoint nearest = nearest();
        if (!goal.allows(nearest.cost())) {
            return String.format(
                    Locale.ROOT,
                    "no machine within %,d LUTs was found; the smallest that was tried has %,d",
                    goal.maxLuts(),
                    nearest.cost().luts());
        }
        return String.format(
                Locale.ROOT,
                "no machine that takes at most %,d cycles was found%s; the nearest takes %,d, with %,d LUTs",
                goal.targetCycles(),
                goal.maxLuts() == null ? "" : String.format(Locale.ROOT, " within %,d LUTs", goal.maxLuts()),
                nearest.mostCycles(),
                nearest.cost().luts());
    }
}
