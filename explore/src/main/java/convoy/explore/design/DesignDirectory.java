package convoy.explore.design;

import convoy.common.ConvoyException;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.common.operation.OppWriter;
import convoy.common.store.AtomicFile;
import convoy.common.store.FileFaults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files that {@code convoy design} writes. */
public final class DesignDirectory {
    public static final String REPORT = "report.html";
    public static final String TABLE = "report.csv";

    private static final String BEST = "best.adf";
    private static final String OPERATIONS = "best.opp";
    private static final Pattern OWN = Pattern.compile("best\\.(adf|opp)|report\\.(html|csv)|front-\\d+\\.adf");

    private final Path directory;

    public DesignDirectory(Path directory) {
        this.directory = directory;
    }

    /** Those of an earlier search, which this one will replace. */
    public List<Path> earlierFiles() {
        if (!Files.exists(directory)) {
            return List.of();
        }
        if (!Files.isDirectory(directory)) {
            throw new ConvoyException(directory + ": cannot write: it is not a directory");
        }
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file ->
                            OWN.matcher(String.valueOf(file.getFileName())).matches())
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw FileFaults.cannot("list", directory, e);
        }
    }

    public void create() {
        FileFaults.createDirectories(directory);
    }

    /** The machines of the front by the names of their files, the smallest first. */
    public static Map<String, DesignPoint> machines(DesignResult result) {
        Map<String, DesignPoint> named = new LinkedHashMap<>();
        for (DesignPoint point : result.front()) {
            named.put(
                    result.best().filter(point::equals).isPresent()
                            ? BEST
                            : "front-" + point.cost().luts() + ".adf",
                    point);
        }
        return named;
    }

    /** Writes the machines, their operations and the reports, and removes what is left of an earlier search. */
    public void write(DesignResult result, Map<String, byte[]> reports) {
        Map<String, byte[]> files = new LinkedHashMap<>();
        SortedMap<String, Operation> operations = new TreeMap<>();
        machines(result).values().stream()
                .map(DesignPoint::sketch)
                .flatMap(sketch -> sketch.known().neededFor(sketch.operationNames()).custom().stream())
                .forEach(operation -> operations.put(operation.name(), operation));
        if (!operations.isEmpty()) {
            files.put(OPERATIONS, OppWriter.write(new OperationSet(List.copyOf(operations.values()))));
        }
        machines(result)
                .forEach((name, point) ->
                        files.put(name, point.sketch().files(name).adf()));
        files.putAll(reports);
        files.forEach((name, content) -> AtomicFile.write(directory.resolve(name), content));
        for (Path earlier : earlierFiles()) {
            try {
                if (!files.containsKey(String.valueOf(earlier.getFileName()))) {
                    Files.delete(earlier);
                }
            } catch (IOException e) {
                throw FileFaults.cannot("remove", earlier, e);
            }
        }
    }

    /** A line for each machine that is written, and for the one that the search started from. */
    public String summary(DesignResult result, String startName) {
        StringBuilder text = new StringBuilder(String.format(
                Locale.ROOT,
                "%8s %12s %9s %12s %6s  %s\n",
                "LUTs",
                "cycles",
                "delay/ns",
                "time/us",
                "bits",
                "machine"));
        machines(result).forEach((name, point) -> text.append(line(point, directory.resolve(name))));
        if (result.start() != null) {
            text.append(line(result.start(), startName + " (the start)"));
        }
        return text.toString();
    }

    private static String line(DesignPoint point, Object name) {
        return String.format(
                Locale.ROOT,
                "%8d %12d %9.2f %12.1f %6d  %s\n",
                point.cost().luts(),
                Math.round(point.cycles()),
                point.cost().delay(),
                point.microseconds(),
                point.cost().instructionBits(),
                name);
    }
}
