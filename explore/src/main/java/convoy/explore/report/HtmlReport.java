package convoy.explore.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import convoy.common.job.MachineFiles;
import convoy.common.machine.Machine;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.common.operation.OppWriter;
import convoy.explore.draw.Drawing;
import convoy.explore.machine.Cost;
import convoy.explore.machine.Operations;
import convoy.explore.measure.Activity;
import convoy.explore.sweep.Front;
import convoy.explore.sweep.Relief;
import convoy.explore.sweep.Row;
import convoy.explore.sweep.SweepResults;
import convoy.explore.sweep.Usage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** A sweep as one page that needs no other file. Its script draws it from JSON, and inserts names only as text. */
public final class HtmlReport {
    /** What the page's front goes by when it opens. Time is cycles times the estimated delay. */
    public enum Speed {
        CYCLES,
        TIME
    }

    private static final String RESOURCES = "convoy/explore/report/";
    private static final List<String> SCRIPTS =
            List.of("model.js", "address.js", "files.js", "plot.js", "table.js", "details.js", "page.js");

    /** A machine's files take about 5 kB of the page. */
    private static final int MAX_MACHINES_WITH_FILES = 2000;

    private final SweepResults results;
    private final JsonGenerator json;

    private HtmlReport(SweepResults results, JsonGenerator json) {
        this.results = results;
        this.json = json;
    }

    /**
     * Makes the page.
     *
     * @param command its heading, such as "Convoy sweep"
     * @param note what the reader must know of these results, or nothing
     */
    public static byte[] of(SweepResults results, String command, String note) {
        return of(results, command, note, Speed.CYCLES);
    }

    public static byte[] of(SweepResults results, String command, String note, Speed speed) {
        return SinglePage.of(RESOURCES, SCRIPTS, data(results, command, note, speed));
    }

    private static String data(SweepResults results, String command, String note, Speed speed) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
            new HtmlReport(results, json).writeSweep(command, note, speed);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private void writeSweep(String command, String note, Speed speed) throws IOException {
        Set<Row> withFiles = Collections.newSetFromMap(new IdentityHashMap<>());
        Front.byInterest(results).stream().limit(MAX_MACHINES_WITH_FILES).forEach(rows -> withFiles.add(rows.get(0)));
        json.writeStartObject();
        json.writeStringField("command", command);
        json.writeStringField("note", note);
        json.writeStringField("speed", speed.name().toLowerCase(Locale.ROOT));
        json.writeNumberField("leastGain", Relief.LEAST_GAIN);
        writeStrings("programs", results.programs());
        writeStrings("varied", results.varied());
        json.writeArrayFieldStart("machines");
        for (List<Row> rows : results.byMachine()) {
            writeMachine(rows, withFiles.contains(rows.get(0)));
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private void writeStrings(String field, List<String> strings) throws IOException {
        json.writeFieldName(field);
        json.writeArray(strings.toArray(String[]::new), 0, strings.size());
    }

    private void writeMachine(List<Row> rows, boolean withFiles) throws IOException {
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
            json.writeNumberField("luts", cost.luts());
            json.writeNumberField("flipFlops", cost.hardware().flipFlops());
            json.writeNumberField("dsps", cost.hardware().dsps());
            json.writeNumberField("delay", cost.hardware().delay());
            writeStrings("omitted", cost.hardware().omitted());
            json.writeNumberField("bits", cost.instructionBits());
            json.writeNumberField("connections", cost.connections());
            json.writeNumberField("buses", cost.buses());
            json.writeNumberField("units", cost.units());
            json.writeNumberField("registers", cost.registers());
        }
        if (cost != null && withFiles) {
            writeFiles(rows);
        }
        json.writeArrayFieldStart("runs");
        for (Row row : rows) {
            writeRun(row);
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    /** The ADF, the drawing, and the user's operations if the machine has any. */
    private void writeFiles(List<Row> rows) throws IOException {
        MachineFiles files = rows.get(0).candidate().files();
        Machine machine = files.machine();
        List<double[]> runs = rows.stream()
                .flatMap(row -> row.result() instanceof Row.Ran ran
                        ? Stream.of(ran.usage().activity())
                        : Stream.empty())
                .toList();
        String title = files.name().substring(files.name().lastIndexOf('/') + 1);
        String drawing = Drawing.of(title, machine, runs.isEmpty() ? null : Activity.mean(machine, runs));
        OperationSet own = files.ownOperations();
        writeStrings(
                "operations",
                own.custom().stream()
                        .map(Operation::name)
                        .filter(name -> !Operations.unitsWith(machine, name).isEmpty())
                        .toList());
        json.writeObjectFieldStart("files");
        writeCompressed("adf", files.adf());
        writeCompressed("svg", drawing.getBytes(StandardCharsets.UTF_8));
        if (!own.custom().isEmpty()) {
            writeCompressed("opp", OppWriter.write(own));
        }
        json.writeEndObject();
    }

    /** As gzip in Base64. */
    private void writeCompressed(String field, byte[] content) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(bytes)) {
            gzip.write(content);
        }
        json.writeBinaryField(field, bytes.toByteArray());
    }

    private void writeReliefs(List<Relief> reliefs) throws IOException {
        json.writeArrayFieldStart("reliefs");
        for (Relief relief : reliefs) {
            json.writeStartObject();
            json.writeStringField("resource", relief.resource().name().toLowerCase(Locale.ROOT));
            json.writeStringField("change", relief.change());
            json.writeStringField("edits", String.join(" ", relief.edits()));
            json.writeNumberField("gain", relief.gain());
            json.writeEndObject();
        }
        json.writeEndArray();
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
            if (ran.bottleneck().isPresent()) {
                json.writeStringField("bottleneck", ran.verdict());
            }
            writeReliefs(ran.reliefs());
            writeShares("emulation", usage.emulation());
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
