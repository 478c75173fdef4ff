package convoy.explore.sweep;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds what a sweep has tried already: the rows that differ from one only in having more of one resource. */
final class Neighbours {
    /** A gain may show only some steps on, as when an operation needs two more buses. */
    private static final int MAX_STEPS = 8;

    private record Place(String program, Map<String, Integer> settings) {}

    private final Map<Place, Row.Ran> runs = new HashMap<>();
    private final Map<String, NavigableSet<Integer>> values = new HashMap<>();

    Neighbours(List<Row> rows) {
        for (Row row : rows) {
            row.settings()
                    .forEach((name, value) -> values.computeIfAbsent(name, unused -> new TreeSet<>())
                            .add(value));
            if (row.result() instanceof Row.Ran ran) {
                runs.put(new Place(row.program(), row.settings()), ran);
            }
        }
    }

    /** For each varied property, by its name, the nearest row that helps, or else the one that does best. */
    Map<String, Relief> of(Row row, Row.Ran ran) {
        Map<String, Relief> found = new LinkedHashMap<>();
        for (String name : row.settings().keySet()) {
            List<Relief> along = Range.Property.of(name).stream()
                    .flatMap(property -> along(row, ran, name, property))
                    .toList();
            along.stream()
                    .filter(Relief::helps)
                    .findFirst()
                    .or(() -> along.stream().max(Comparator.comparingDouble(Relief::gain)))
                    .ifPresent(relief -> found.put(name, relief));
        }
        return found;
    }

    private Stream<Relief> along(Row row, Row.Ran ran, String name, Range.Property property) {
        NavigableSet<Integer> all = requireNonNull(values.get(name));
        NavigableSet<Integer> ordered = property == Range.Property.LATENCY ? all.descendingSet() : all;
        return ordered.tailSet(requireNonNull(row.settings().get(name)), false).stream()
                .limit(MAX_STEPS)
                .flatMap(value -> {
                    Map<String, Integer> settings = new HashMap<>(row.settings());
                    settings.put(name, value);
                    return Stream.ofNullable(runs.get(new Place(row.program(), settings)))
                            .filter(other -> ran.accepts(other.output()))
                            .map(other -> new Relief(
                                    resource(property, name, other),
                                    name + "=" + value,
                                    List.of(),
                                    Relief.saving(ran.cycles(), other.cycles())));
                });
    }

    private static Relief.Resource resource(Range.Property property, String name, Row.Ran other) {
        return switch (property) {
            case OPERATION -> Relief.Resource.OPERATION;
            case LATENCY -> Relief.Resource.LATENCY;
            case REGISTERS -> Relief.Resource.REGISTERS;
            case READ_PORTS, WRITE_PORTS -> Relief.Resource.PORTS;
            case GUARDS -> Relief.Resource.GUARDS;
            case IMMEDIATE_BITS, LONG_IMMEDIATES -> Relief.Resource.IMMEDIATES;
            case BUSES -> Relief.Resource.BUSES;
            case COPIES ->
                other.usage().units().stream().anyMatch(unit -> name.endsWith("." + unit.name()))
                        ? Relief.Resource.UNIT
                        : Relief.Resource.REGISTERS;
        };
    }
}
