package convoy.benchmarks.costs;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The two measures by which the cost model is judged. */
final class Statistics {
    private Statistics() {}

    /** The least value that the given share of all does not exceed. */
    static double quantile(double[] values, double share) {
        return Arrays.stream(values).sorted().toArray()[(int) Math.ceil(share * values.length - 1e-9) - 1];
    }

    /** Spearman's. Equal values share their mean rank. */
    static double rankCorrelation(double[] first, double[] second) {
        double[] a = centredRanks(first);
        double[] b = centredRanks(second);
        return product(a, b) / Math.sqrt(product(a, a) * product(b, b));
    }

    private static double[] centredRanks(double[] values) {
        return Arrays.stream(values)
                .map(value -> Arrays.stream(values)
                        .map(other -> Math.signum(value - other))
                        .sum())
                .toArray();
    }

    private static double product(double[] a, double[] b) {
        return IntStream.range(0, a.length).mapToDouble(i -> a[i] * b[i]).sum();
    }
}
