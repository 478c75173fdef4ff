package convoy.ops.cli.machine;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import convoy.common.machine.AdfReader;
import convoy.hardware.cost.HardwareCost;
import convoy.ops.cli.console.CommandPart;
import convoy.ops.compile.Request;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code convoy machine cost}. */
@Command(
        name = "cost",
        mixinStandardHelpOptions = true,
        description = "Estimates the area and the critical path of a machine's processor on an FPGA.",
        footerHeading = "%nExample:%n",
        footer = "  convoy machine cost examples/machines/dsp.adf")
public final class CostCommand extends CommandPart implements Callable<Integer> {
    private static final String ROW = "%8s %11s %5s  %s%n";

    @Parameters(paramLabel = "M.adf", description = "The machine.")
    private Path file = Path.of("");

    @Option(names = "--json", description = "Prints a JSON object.")
    private boolean json;

    @Override
    public Integer call() throws IOException {
        CommandLine commandLine = commandLine();
        HardwareCost cost = HardwareCost.of(AdfReader.read(file), Request.operationsFor(file));
        if (!cost.omitted().isEmpty()) {
            commandLine
                    .getErr()
                    .println(file + ": warning: the figures leave out what Convoy has no logic for: "
                            + String.join(", ", cost.omitted()));
        }
        if (json) {
            printJson(cost, commandLine.getOut());
        } else {
            printTable(cost, commandLine.getOut());
        }
        commandLine.getOut().flush();
        return ExitCode.OK;
    }

    private static void printTable(HardwareCost cost, PrintWriter out) {
        out.printf(ROW, "LUTs", "flip-flops", "DSPs", "component");
        for (HardwareCost.Component part : cost.components()) {
            out.printf(ROW, part.luts(), part.flipFlops(), part.dsps(), (part.kind() + " " + part.name()).strip());
        }
        out.printf(ROW, cost.luts(), cost.flipFlops(), cost.dsps(), "total, without memories");
        out.printf(
                Locale.ROOT,
                "%ncritical path: %.2f ns without wires, through %s%n",
                cost.delay(),
                String.join(", ", cost.criticalPath()));
        out.println("instruction: " + cost.instructionBits() + " bits");
    }

    private static void printJson(HardwareCost cost, PrintWriter out) throws IOException {
        try (JsonGenerator json = new JsonFactory()
                .createGenerator(out)
                .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                .useDefaultPrettyPrinter()) {
            json.writeStartObject();
            writeCells(json, cost.luts(), cost.flipFlops(), cost.dsps());
            json.writeNumberField("delay_ns", cost.delay());
            json.writeNumberField("instruction_bits", cost.instructionBits());
            writeNames(json, "critical_path", cost.criticalPath());
            writeNames(json, "omitted", cost.omitted());
            json.writeArrayFieldStart("components");
            for (HardwareCost.Component part : cost.components()) {
                json.writeStartObject();
                json.writeStringField("kind", part.kind().toString());
                json.writeStringField("name", part.name());
                writeCells(json, part.luts(), part.flipFlops(), part.dsps());
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeEndObject();
        }
        out.println();
    }

    private static void writeCells(JsonGenerator json, int luts, int flipFlops, int dsps) throws IOException {
        json.writeNumberField("luts", luts);
        json.writeNumberField("flip_flops", flipFlops);
        json.writeNumberField("dsps", dsps);
    }

    private static void writeNames(JsonGenerator json, String field, List<String> names) throws IOException {
        json.writeFieldName(field);
        json.writeArray(names.toArray(String[]::new), 0, names.size());
    }
}
