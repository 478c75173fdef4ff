package convoy.benchmarks.code;

import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** One row of the table. With a {@code fault}, its figures do not count. A ratio without a baseline is left blank. */
record Measurement(Baseline baseline, long cycles, long instructions, double seconds, String fault) {
    private static final String COLUMNS = "%-39.39s %9s %6s %7s %6s %7s";

    static final String HEADER =
            String.format(COLUMNS, pair("machine", "program"), "cycles", "/oacc", "length", "/oacc", "seconds");

    double cycleRatio() {
        return (double) cycles / baseline.cycles();
    }

    double lengthRatio() {
        return (double) instructions / baseline.instructions();
    }

    private static String pair(String machine, String program) {
        return String.format("%-24.24s %-14s", machine, program);
    }

    String row() {
        String pair = pair(baseline.machine(), baseline.program());
        return fault.isEmpty()
                ? String.format(
                        COLUMNS,
                        pair,
                        cycles,
                        number(cycleRatio(), 2),
                        instructions,
                        number(lengthRatio(), 2),
                        number(seconds, 2))
                : pair + " FAILED: " + fault;
    }

    /** Geometric means of the figures and the ratios, and the sum of the compile times. */
    static String summary(String title, List<Measurement> rows) {
        return String.format(
                COLUMNS,
                title,
                number(geometricMean(rows, Measurement::cycles), 0),
                number(geometricMean(rows, Measurement::cycleRatio), 3),
                number(geometricMean(rows, Measurement::instructions), 0),
                number(geometricMean(rows, Measurement::lengthRatio), 3),
                number(rows.stream().mapToDouble(Measurement::seconds).sum(), 2));
    }

    private static String number(double value, int decimals) {
        return Double.isFinite(value) ? String.format(Locale.ROOT, "%." + decimals + "f", value) : "";
    }

    private static double geometricMean(List<Measurement> rows, ToDoubleFunction<Measurement> figure) {
        return Math.exp(rows.stream()
                .mapToDouble(figure)
                .filter(Double::isFinite)
                .map(Math::log)
                .average()
                .orElse(Double.NaN));
    }
}
