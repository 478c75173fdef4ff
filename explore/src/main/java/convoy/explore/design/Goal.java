package convoy.explore.design;

import static java.lang.StrictMath.log;

import convoy.hardware.cost.HardwareCost;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What makes one machine better than another.
 *
 * @param targetCycles the most that any of the programs may take
 */
public record Goal(@Nullable Integer maxLuts, @Nullable Long targetCycles) {
    /** How much a change of one percent in each figure counts. */
    record Weights(double cycles, double delay, double luts) {
        /** Instruction memory is not among the LUTs, but bits that buy nothing should go. */
        private static final double INSTRUCTION_BITS = 0.015;

        double of(HardwareCost cost) {
            return delay * log(cost.delay()) + luts * log(cost.luts()) + INSTRUCTION_BITS * log(cost.instructionBits());
        }
    }

    /** Within a limit, LUTs count a little, because those that are saved can be spent again. */
    private static final Weights FASTEST = new Weights(1, 1, 0.03);

    private static final Weights BALANCED = new Weights(1, 1, 0.25);
    private static final Weights FEWEST_CYCLES = new Weights(1, 0, 0.03);

    /** Cycles to spare count, because they can be traded for LUTs. */
    private static final Weights SMALLEST = new Weights(0.15, 0.02, 1);

    /** Run times within this factor count as equal, and then the smaller machine is the better. */
    static final double AS_FAST = 1.01;

    /** More than any difference that weights make. */
    private static final double MISSED = 1000;

    int lutLimit() {
        return maxLuts == null ? Integer.MAX_VALUE : maxLuts;
    }

    boolean allows(HardwareCost cost) {
        return cost.luts() <= lutLimit();
    }

    public boolean isMetBy(DesignPoint point) {
        return allows(point.cost()) && isFastEnough(point);
    }

    private boolean isFastEnough(DesignPoint point) {
        return targetCycles == null || point.mostCycles() <= targetCycles;
    }

    /** By what factor a machine's cycles may still grow. It is less than 1 if they must fall, and 1 without a target. */
    double headroom(DesignPoint point) {
        return targetCycles == null ? 1 : (double) targetCycles / Math.max(1, point.mostCycles());
    }

    /** Whether a neighbour that is slower by this share would miss a target that this machine meets. */
    boolean wouldMiss(DesignPoint point, double slowdown) {
        return targetCycles != null && isFastEnough(point) && 1 + slowdown > headroom(point);
    }

    /** Those by which to improve on a machine. */
    Weights weights(DesignPoint point) {
        if (!allows(point.cost())) {
            return SMALLEST;
        }
        if (targetCycles != null) {
            return isFastEnough(point) ? SMALLEST : FEWEST_CYCLES;
        }
        return maxLuts == null ? BALANCED : FASTEST;
    }

    /** What the search lowers. A difference of 0.01 is one of about a percent. */
    double loss(DesignPoint point) {
        if (!allows(point.cost())) {
            return 2 * MISSED + log(point.cost().luts());
        }
        Weights weights = weights(point);
        double cycles = targetCycles == null ? point.cycles() : point.mostCycles();
        return (isFastEnough(point) ? 0 : MISSED) + weights.cycles * log(cycles) + weights.of(point.cost());
    }

    /** The best of them, or the nearest if none meets the goal. There must be one at least. */
    public DesignPoint choose(List<DesignPoint> points) {
        Comparator<DesignPoint> byLoss = Comparator.comparingDouble(this::loss);
        List<DesignPoint> good = points.stream().filter(this::isMetBy).toList();
        if (good.isEmpty() || (maxLuts == null && targetCycles == null)) {
            return Collections.min(points, byLoss);
        }
        if (targetCycles != null) {
            return Collections.min(
                    good,
                    Comparator.<DesignPoint>comparingInt(point -> point.cost().luts())
                            .thenComparing(byLoss));
        }
        double least =
                good.stream().mapToDouble(DesignPoint::microseconds).min().orElseThrow();
        return good.stream()
                .filter(point -> point.microseconds() <= AS_FAST * least)
                .min(byLoss)
                .orElseThrow();
    }
}
