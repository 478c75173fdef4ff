package convoy.explore.sweep;

import static java.util.Objects.requireNonNull;

import convoy.explore.machine.Cost;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The machines that ran every program right, and the Pareto front of cycles against LUTs among them. */
public final class Front {
    /**
     * One machine.
     *
     * @param cycles the geometric mean, so that a long program does not drown the others
     * @param disputed whether the machines disagree on some program's output
     */
    public record Point(List<Row> rows, long cycles, Cost cost, boolean disputed) {}

    private Front() {}

    /** The cheapest first. */
    public static List<Point> of(SweepResults results) {
        List<Point> points = points(results)
                .sorted(Comparator.<Point>comparingInt(point -> point.cost().luts())
                        .thenComparingLong(Point::cycles)
                        .thenComparingInt(point -> point.cost().instructionBits()))
                .toList();
        List<Point> front = new ArrayList<>();
        for (Point point : points) {
            if (front.isEmpty() || point.cycles() < front.get(front.size() - 1).cycles()) {
                front.add(point);
            }
        }
        return front;
    }

    /** Each machine's rows, in the order in which a designer cares: the front, the others by speed, then the failures. */
    public static List<List<Row>> byInterest(SweepResults results) {
        Comparator<Point> fastest = Comparator.comparingLong(Point::cycles);
        Set<Row> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        return Stream.concat(
                        Stream.concat(
                                        of(results).stream().sorted(fastest),
                                        points(results).sorted(fastest))
                                .map(Point::rows),
                        results.byMachine().stream())
                .filter(rows -> seen.add(rows.get(0)))
                .toList();
    }

    private static Stream<Point> points(SweepResults results) {
        return results.byMachine().stream().flatMap(rows -> point(rows, results).stream());
    }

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
        return Optional.of(new Point(
                rows,
                Math.round(Math.exp(logarithms / rows.size())),
                requireNonNull(rows.get(0).cost()),
                disputed));
    }
}
