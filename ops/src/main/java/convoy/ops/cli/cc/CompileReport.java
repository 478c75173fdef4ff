package convoy.ops.cli.cc;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import convoy.common.job.Diagnostic;
import convoy.common.job.JobResult;
import convoy.common.store.FileFaults;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** What {@code --report} and {@code --verbose} tell of a compile. */
final class CompileReport {
    private static final Path PROCESS_STATUS = Path.of("/proc/self/stat");
    private static final double TICKS_PER_SECOND = 100;

    /** Counted from the field after the command's name: user and system time, own and of finished children. */
    private static final int FIRST_TIME_FIELD = 11;

    private static final int TIME_FIELDS = 4;

    private double frontEnd;

    void startFrontEnd() {
        frontEnd = -processSeconds();
    }

    void endFrontEnd() {
        frontEnd += processSeconds();
    }

    /** Processor time with that of Clang's processes, which only Linux tells; elsewhere, elapsed time. */
    private static double processSeconds() {
        if (!Files.exists(PROCESS_STATUS)) {
            return System.nanoTime() / 1e9;
        }
        String status = new String(FileFaults.read(PROCESS_STATUS), StandardCharsets.US_ASCII);
        String[] fields = status.substring(status.lastIndexOf(')') + 2).split(" ", -1);
        long ticks = Arrays.stream(fields, FIRST_TIME_FIELD, FIRST_TIME_FIELD + TIME_FIELDS)
                .mapToLong(Long::parseLong)
                .sum();
        return ticks / TICKS_PER_SECOND;
    }

    static Diagnostic summary(JobResult.Statistics statistics) {
        return new Diagnostic(
                Diagnostic.Severity.NOTE,
                "partitions: " + statistics.compiled() + " compiled, " + statistics.cached() + " cached; library: "
                        + statistics.libraryCompiled() + " compiled, " + statistics.libraryCached() + " cached");
    }

    byte[] json(JobResult.Statistics statistics) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try (JsonGenerator json = new JsonFactory().createGenerator(text).useDefaultPrettyPrinter()) {
            json.writeStartObject();
            json.writeNumberField("partitions", statistics.partitions());
            json.writeNumberField("compiled", statistics.compiled());
            json.writeNumberField("cached", statistics.cached());
            json.writeObjectFieldStart("library");
            json.writeNumberField("compiled", statistics.libraryCompiled());
            json.writeNumberField("cached", statistics.libraryCached());
            json.writeEndObject();
            json.writeObjectFieldStart("cpu_seconds");
            json.writeNumberField("frontend", rounded(frontEnd));
            json.writeNumberField("link", rounded(statistics.link()));
            json.writeNumberField("split", rounded(statistics.split()));
            json.writeNumberField("codegen", rounded(statistics.codegen()));
            json.writeNumberField("reassemble", rounded(statistics.reassemble()));
            json.writeEndObject();
            json.writeNumberField("critical_path_seconds", rounded(statistics.criticalPath()));
            json.writeEndObject();
            json.writeRaw('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toByteArray();
    }

    private static double rounded(double seconds) {
        return Math.round(seconds * 1000) / 1000.0;
    }
}
