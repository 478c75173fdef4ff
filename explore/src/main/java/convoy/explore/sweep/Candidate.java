package convoy.explore.sweep;

import static java.util.Objects.requireNonNull;

import convoy.common.ConvoyException;
import convoy.common.io.UserFiles;
import convoy.common.job.MachineFiles;
import convoy.common.machine.AdfWriter;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.explore.machine.Editable;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A machine of a sweep. A variation is made whenever it is wanted, so that a long sweep holds only a few.
 *
 * @param settings the value of each varied property; all machines of a sweep have the same properties
 * @param operations the user's operations, which may differ from machine to machine
 * @param adf gives the same bytes each time, or throws if the file could not be read
 */
public record Candidate(String name, Map<String, Integer> settings, OperationSet operations, Supplier<byte[]> adf) {
    public static final int MAX_VARIATIONS = 100_000;

    /** Reads the file at once, so that the report holds the machine that was measured even if the file is edited. */
    public static Candidate of(Path file, OperationSet operations) {
        try {
            return of(new MachineFiles(file.toString(), UserFiles.read(file), operations));
        } catch (ConvoyException unreadable) {
            return new Candidate(file.toString(), Map.of(), operations, () -> {
                throw unreadable;
            });
        }
    }

    public static Candidate of(MachineFiles files) {
        return new Candidate(files.name(), Map.of(), files.operations(), files::adf);
    }

    public MachineFiles files() {
        return new MachineFiles(name, adf.get(), operations);
    }

    /** Every combination of the ranges' values, the last range changing fastest. Each name can serve as a file's. */
    public static List<Candidate> variations(MachineFiles base, List<Range> ranges) {
        Machine machine = Editable.machine(base);
        // A range for one unit or file overrides a range for all.
        List<Range> ordered = ranges.stream()
                .sorted(Comparator.comparing(Range::property)
                        .thenComparing(range -> !range.target().isEmpty()))
                .toList();
        check(base, machine, ordered);
        List<Map<String, Integer>> combinations = List.of(Map.of());
        for (Range range : ranges) {
            if ((long) combinations.size() * range.values().size() > MAX_VARIATIONS) {
                throw new ConvoyException("the ranges make more than " + MAX_VARIATIONS + " machines; narrow them");
            }
            combinations = combinations.stream()
                    .flatMap(earlier -> range.values().stream().map(value -> with(earlier, range.name(), value)))
                    .toList();
        }
        String stem = String.valueOf(Path.of(base.name()).getFileName()).replaceFirst("(?i)\\.adf$", "");
        return combinations.stream()
                .map(settings -> new Candidate(
                        name(stem, settings),
                        settings,
                        base.operations(),
                        () -> vary(machine, base.operations(), ordered, settings)))
                .toList();
    }

    /** Tries each range's greatest value. A later range may name an operation or a unit that an earlier one adds. */
    private static void check(MachineFiles base, Machine machine, List<Range> ordered) {
        Machine largest = machine;
        for (Range range : ordered) {
            try {
                range.check(largest, base.operations());
                Machine varied = range.apply(largest, base.operations(), Collections.max(range.values()));
                if (range.property() == Range.Property.OPERATION && Collections.max(range.values()) > 0) {
                    largest = varied;
                }
            } catch (ConvoyException e) {
                throw new ConvoyException(base.name() + ": cannot vary " + range.name() + ": " + e.getMessage(), e);
            }
        }
    }

    private static Map<String, Integer> with(Map<String, Integer> settings, String name, int value) {
        Map<String, Integer> more = new LinkedHashMap<>(settings);
        more.put(name, value);
        return more;
    }

    private static String name(String stem, Map<String, Integer> settings) {
        StringBuilder name = new StringBuilder(stem);
        settings.forEach((property, value) ->
                name.append('+').append(property).append('=').append(value));
        return name + ".adf";
    }

    private static byte[] vary(Machine base, OperationSet known, List<Range> ranges, Map<String, Integer> settings) {
        Machine machine = base;
        for (Range range : ranges) {
            machine = range.apply(machine, known, requireNonNull(settings.get(range.name())));
        }
        return AdfWriter.write(machine);
    }
}
