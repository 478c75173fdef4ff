package convoy.common.sim;

import java.util.List;
import java.util.Locale;

/**
 * Where a run spent its cycles and what it used. Every list is sorted by descending count, then by name. Squashed
 * moves are not counted.
 *
 * @param procedures cycles in each procedure
 * @param lines cycles by {@code file:line}; an instruction counts once for each line that its moves come from
 * @param buses moves on each bus
 * @param units triggers of each unit
 * @param operations triggers by {@code unit.operation}
 * @param connections moves by {@code socket -> bus} and {@code bus -> socket}, unused connections included
 */
public record Profile(
        long cycles,
        List<Count> procedures,
        List<Count> lines,
        List<Count> buses,
        List<Count> units,
        List<Count> operations,
        List<Count> connections) {

    public record Count(String name, long count) {}

    /** How {@link #connections} names one; {@code input} tells that the socket reads from the bus. */
    public static String connectionName(String socket, String bus, boolean input) {
        return input ? bus + " -> " + socket : socket + " -> " + bus;
    }

    /** The use of the machine for people, with each count also as a share of all cycles. */
    public String machineReport() {
        return table("moves by bus", buses, cycles)
                + table("triggers by unit", units, cycles)
                + table("triggers by operation", operations, cycles)
                + table("moves by connection", connections, cycles);
    }

    /** One section of a report; nothing if there are no counts. */
    public static String table(String title, List<Count> counts, long cycles) {
        StringBuilder text = new StringBuilder(counts.isEmpty() ? "" : title + ":\n");
        for (Count row : counts) {
            text.append(String.format(
                    Locale.ROOT,
                    "%14d %6.1f%%  %s\n",
                    row.count(),
                    100.0 * row.count() / Math.max(1, cycles),
                    row.name()));
        }
        return text.toString();
    }
}
