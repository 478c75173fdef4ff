package convoy.explore.report;

import static java.util.Objects.requireNonNull;

import convoy.explore.machine.Cost;
import convoy.explore.sweep.Row;
import convoy.explore.sweep.SweepResults;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A sweep in a few lines: the Pareto front of cycles against connections. */
public final class Summary {
    private record Point(String machine, long cycles, Cost cost) {}

    private static final String DISPUTED = "  (the machines disagree on the output)";

    private Summary() {}

    /** Empty if no machine ran every program. */
    public static String of(SweepResults results) {
        List<Point> points = results.byMachine().stream()
                .flatMap(rows -> point(rows, results).stream())
                .sorted(Comparator.<Point>comparingInt(point -> point.cost().connections())
                        .thenComparingLong(Point::cycles)
                        .thenComparingInt(point -> point.cost().instructionBits()))
                .toList();
        StringBuilder text =
                new StringBuilder(points.isEmpty() ? "" : line("cycles", "connections", "bits", "Pareto front"));
        long fewest = Long.MAX_VALUE;
        for (Point point : points) {
            if (point.cycles() < fewest) {
                fewest = point.cycles();
                text.append(
                        line(fewest, point.cost().connections(), point.cost().instructionBits(), point.machine()));
            }
        }
        return text.toString();
    }

    private static String line(Object cycles, Object connections, Object bits, String machine) {
        return String.format(Locale.ROOT, "%12s %12s %6s  %s\n", cycles, connections, bits, machine);
    }

    /** Cycles are the geometric mean, so that a long program does not drown the others. */
    private static Optional<Point> point(List<Row> rows, SweepResults results) {
        double logarithms = 0;
        boolean disputed = false;
        for (Row row : rows) {
            if (!(row.result() instanceof Row.Ran ran)
                    || results.match(row.program(), ran) == SweepResults.Match.DIFFERS) {
                return Optional.empty();
            }
            disputed |= results.match(row.program(), ran) == SweepResults.Match.DISPUTED;
            logarithms += Math.log((double) ran.cycles());
        }
        Row first = rows.get(0);
        return Optional.of(new Point(
                first.machine() + (disputed ? DISPUTED : ""),
                Math.round(Math.exp(logarithms / rows.size())),
                requireNonNull(first.cost())));
    }
}
