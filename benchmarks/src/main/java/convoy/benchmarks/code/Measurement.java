package convoy.benchmarks.code;

import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** One row of the table. With a {@code fault}, its figures do not count. */
record Measurement(Baseline baseline, long cycles, long instructions, double seconds, String fault) {
    static final String HEADER = String.format(
            "%-24s %-8s %9s %6s %7s %6s %7s", "machine", "program", "cycles", "/oacc", "length", "/oacc", "seconds");

    double cycleRatio() {
        return (double) cycles / baseline.cycles();
    }

    double lengthRatio() {
        return (double) instructions / baseline.instructions();
    }

    String row() {
        String pair = String.format("%-24.24s %-8s", baseline.machine(), baseline.program());
        if (!fault.isEmpty()) {
            return pair + " FAILED: " + fault;
        }
        return pair
                + String.format(
                        Locale.ROOT,
                        " %9d %6.2f %7d %6.2f %7.2f",
                        cycles,
                        cycleRatio(),
                        instructions,
                        lengthRatio(),
                        seconds);
    }

    /** Geometric means of the ratios, and the sum of the compile times. */
    static String summary(String title, List<Measurement> rows) {
        return String.format(
                Locale.ROOT,
                "%-33.33s %9s %6.3f %7s %6.3f %7.2f",
                title,
                "",
                geometricMean(rows, Measurement::cycleRatio),
                "",
                geometricMean(rows, Measurement::lengthRatio),
                rows.stream().mapToDouble(Measurement::seconds).sum());
    }

    private static double geometricMean(List<Measurement> rows, ToDoubleFunction<Measurement> ratio) {
        return Math.exp(
                rows.stream().mapToDouble(ratio).map(Math::log).average().orElse(Double.NaN));
    }
}
