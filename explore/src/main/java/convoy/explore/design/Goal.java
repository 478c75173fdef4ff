package convoy.explore.design;

import static java.lang.StrictMath.log;

import convoy.hardware.cost.HardwareCost;
import java.util.Comparator;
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
    private static final Weights SMALLEST = new Weights(0.4, 0.05, 1);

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

    /** The best first. Unlike the loss, this gives nothing for what later steps might have used. */
    public Comparator<DesignPoint> choice() {
        return Comparator.<DesignPoint, Boolean>comparing(point -> !isMetBy(point))
                .thenComparingDouble(point -> isMetBy(point) ? rank(point) : loss(point))
                .thenComparingDouble(this::loss);
    }

    private double rank(DesignPoint point) {
        if (targetCycles != null) {
            return point.cost().luts();
        }
        return log(point.microseconds())
                + (maxLuts == null ? BALANCED.luts * log(point.cost().luts()) : 0);
    }
}
