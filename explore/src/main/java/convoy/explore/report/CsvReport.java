package convoy.explore.report;

import convoy.explore.machine.Cost;
import convoy.explore.sweep.Row;
import convoy.explore.sweep.SweepResults;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** A sweep as CSV: a line for each program on each machine. */
public final class CsvReport {
    private static final CSVFormat FORMAT =
            CSVFormat.RFC4180.builder().setRecordSeparator('\n').get();

    /** A spreadsheet would run a cell that starts so, whether it is quoted or not. */
    private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|\\s*[-=+@]");

    /** These come last, so that the columns of 0.1.0 keep their places. */
    private static final List<String> HARDWARE =
            List.of("luts", "flip_flops", "dsps", "delay_ns", "instruction_memory_bits", "time_ns");

    private CsvReport() {}

    public static byte[] of(SweepResults results) {
        StringBuilder csv = new StringBuilder();
        try (CSVPrinter printer = new CSVPrinter(csv, FORMAT)) {
            List<String> header = new ArrayList<>(List.of(
                    "machine",
                    "program",
                    "status",
                    "cycles",
                    "instructions",
                    "instruction_bits",
                    "connections",
                    "output_matches"));
            header.addAll(results.varied());
            header.addAll(List.of("bottleneck", "reason"));
            header.addAll(HARDWARE);
            printer.printRecord(header);
            for (Row row : results.rows()) {
                if (!(row.result() instanceof Row.Unfinished)) {
                    printer.printRecord(cells(row, results));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return csv.toString().getBytes(StandardCharsets.UTF_8);
    }

    private static List<Object> cells(Row row, SweepResults results) {
        Row.Ran ran = row.result() instanceof Row.Ran run ? run : null;
        Cost cost = row.cost();
        List<Object> cells = new ArrayList<>(
                List.of(text(row.machine()), text(row.program()), row.result().status()));
        cells.addAll(ran == null ? List.of("", "") : List.of(ran.cycles(), ran.instructions()));
        cells.addAll(cost == null ? List.of("", "") : List.of(cost.instructionBits(), cost.connections()));
        cells.add(ran == null ? "" : results.match(row.program(), ran) == SweepResults.Match.SAME ? "yes" : "no");
        cells.addAll(row.settings().values());
        cells.add(ran == null ? "" : ran.verdict());
        // On one line, for tools that count lines.
        cells.add(
                row.result() instanceof Row.Failed failed
                        ? text(failed.reason().strip().replaceAll("\\s*\\R\\s*", " | "))
                        : "");
        cells.addAll(cost == null ? Collections.nCopies(HARDWARE.size(), "") : hardware(cost, ran));
        return cells;
    }

    private static List<Object> hardware(Cost cost, Row.@Nullable Ran ran) {
        return List.of(
                cost.luts(),
                cost.hardware().flipFlops(),
                cost.hardware().dsps(),
                cost.hardware().delay(),
                ran == null ? "" : cost.memoryBits(ran.instructions()),
                ran == null ? "" : cost.nanoseconds(ran.cycles()));
    }

    private static String text(String cell) {
        return FORMULA.matcher(cell).lookingAt() ? "'" + cell : cell;
    }
}
