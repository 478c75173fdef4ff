package convoy.benchmarks.code;

import convoy.common.ConvoyException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.input.BOMInputStream;

/** What oacc's code for one program takes on one machine. A figure that is not known is 0. */
record Baseline(String machine, String program, long cycles, long instructions) {
    private static final CSVFormat FORMAT =
            CSVFormat.TDF.builder().setHeader().setIgnoreHeaderCase(true).get();

    /** Reads a table with the columns {@code machine}, {@code program}, and perhaps {@code oacc_cycles} and {@code oacc_instructions}. */
    static List<Baseline> read(Path table) {
        try (CSVParser rows = CSVParser.builder()
                .setInputStream(BOMInputStream.builder().setPath(table).get())
                .setFormat(FORMAT)
                .get()) {
            return rows.stream()
                    .map(row -> new Baseline(
                            row.get("machine"),
                            row.get("program"),
                            figure(row, "oacc_cycles"),
                            figure(row, "oacc_instructions")))
                    .toList();
        } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
            throw new ConvoyException(table + ": cannot read the table: " + e.getMessage(), e);
        }
    }

    private static long figure(CSVRecord row, String column) {
        return !row.isSet(column) || row.get(column).isEmpty() ? 0 : Long.parseLong(row.get(column));
    }
}
