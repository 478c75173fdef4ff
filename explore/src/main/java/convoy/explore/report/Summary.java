package convoy.explore.report;

import convoy.explore.sweep.Front;
import convoy.explore.sweep.SweepResults;
import java.util.List;
import java.util.Locale;

/** A sweep in a few lines: the Pareto front of cycles against LUTs. */
public final class Summary {
    private static final String DISPUTED = "  (the machines disagree on the output)";

    private Summary() {}

    /** Empty if no machine ran every program. */
    public static String of(SweepResults results) {
        List<Front.Point> front = Front.of(results);
        StringBuilder text = new StringBuilder(
                front.isEmpty() ? "" : line("cycles", "connections", "bits", "LUTs", "delay", "Pareto front"));
        for (Front.Point point : front) {
            text.append(line(
                    point.cycles(),
                    point.cost().connections(),
                    point.cost().instructionBits(),
                    point.cost().luts(),
                    String.format(
                            Locale.ROOT, "%.1f ns", point.cost().hardware().delay()),
                    point.rows().get(0).machine() + (point.disputed() ? DISPUTED : "")));
        }
        return text.toString();
    }

    private static String line(
            Object cycles, Object connections, Object bits, Object luts, Object delay, String machine) {
        return String.format(
                Locale.ROOT, "%12s %12s %6s %7s %9s  %s\n", cycles, connections, bits, luts, delay, machine);
    }
}
