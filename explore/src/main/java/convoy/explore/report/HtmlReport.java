package convoy.explore.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import convoy.explore.machine.Cost;
import convoy.explore.sweep.Row;
import convoy.explore.sweep.SweepResults;
import convoy.explore.sweep.Usage;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;

/** A sweep as one page that needs no other file. Its script draws it from JSON, and inserts names only as text. */
public final class HtmlReport {
    private static final String RESOURCES = "convoy/explore/report/";
    private static final List<String> SCRIPTS = List.of("model.js", "plot.js", "table.js", "details.js", "page.js");

    private final SweepResults results;
    private final JsonGenerator json;

    private HtmlReport(SweepResults results, JsonGenerator json) {
        this.results = results;
        this.json = json;
    }

    public static byte[] of(SweepResults results) {
        return SinglePage.of(RESOURCES, SCRIPTS, data(results));
    }

    private static String data(SweepResults results) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
            new HtmlReport(results, json).writeSweep();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private void writeSweep() throws IOException {
        json.writeStartObject();
        writeStrings("programs", results.programs());
        writeStrings("varied", results.varied());
        json.writeArrayFieldStart("machines");
        for (List<Row> rows : results.byMachine()) {
            writeMachine(rows);
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private void writeStrings(String field, List<String> strings) throws IOException {
        json.writeFieldName(field);
        json.writeArray(strings.toArray(String[]::new), 0, strings.size());
    }

    private void writeMachine(List<Row> rows) throws IOException {
        Row first = rows.get(0);
        json.writeStartObject();
        json.writeStringField("name", first.machine());
        json.writeFieldName("settings");
        json.writeArray(
                first.settings().values().stream().mapToInt(Integer::intValue).toArray(),
                0,
                first.settings().size());
        Cost cost = first.cost();
        if (cost != null) {
            json.writeNumberField("bits", cost.instructionBits());
            json.writeNumberField("connections", cost.connections());
            json.writeNumberField("buses", cost.buses());
            json.writeNumberField("units", cost.units());
            json.writeNumberField("registers", cost.registers());
        }
        json.writeArrayFieldStart("runs");
        for (Row row : rows) {
            writeRun(row);
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private void writeRun(Row row) throws IOException {
        json.writeStartObject();
        json.writeStringField("status", row.result().status());
        if (row.result() instanceof Row.Ran ran) {
            Usage usage = ran.usage();
            json.writeNumberField("cycles", ran.cycles());
            json.writeNumberField("instructions", ran.instructions());
            json.writeStringField(
                    "output", results.match(row.program(), ran).name().toLowerCase(Locale.ROOT));
            json.writeStringField("limit", usage.bottleneck().limit().name().toLowerCase(Locale.ROOT));
            json.writeStringField("bottleneck", usage.bottleneck().describe());
            writeShares("buses", usage.buses());
            writeShares("units", usage.units());
            writeShares("ports", usage.ports());
        } else if (row.result() instanceof Row.Failed failed) {
            json.writeStringField("reason", failed.reason());
        }
        json.writeEndObject();
    }

    /** An object from names to whole percentages. */
    private void writeShares(String field, List<Usage.Share> shares) throws IOException {
        json.writeObjectFieldStart(field);
        for (Usage.Share share : shares) {
            json.writeNumberField(share.name(), Math.round(100 * share.share()));
        }
        json.writeEndObject();
    }
}
