package convoy.ops.cli.cluster;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import convoy.common.cluster.Problem;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.JobStatus;
import convoy.common.job.Diagnostic;
import convoy.ops.cli.console.Console;
import convoy.ops.client.ConvoyClient;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code convoy status}. */
@Command(
        name = "status",
        description = "Shows one job, or all that are unfinished or still kept.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  convoy status --cluster localhost:9092",
            "  convoy status --cluster localhost:9092 --json 0-17-9f86d081884c7d65"
        })
public final class StatusCommand extends ConnectingCommand {
    private static final String ROW = "%-26s %-9s %8s  %-12s %s";

    @Parameters(arity = "0..1", paramLabel = "ID", description = "The id that 'convoy submit' printed.")
    private @Nullable String id;

    @Option(names = "--json", description = "Print a JSON object for one job, or an array of them.")
    private boolean json;

    @Override
    public Integer call() throws IOException {
        JobId job = id == null ? null : jobId(id);
        List<JobStatus> jobs;
        List<Problem> problems = new ArrayList<>();
        try (ConvoyClient client = ConvoyClient.connect(kafka())) {
            jobs = job == null ? client.list(problems::add) : List.of(client.status(job));
            if (job == null || !jobs.get(0).hasEnded()) {
                problems.addAll(client.problems(jobs));
            }
        }
        if (json) {
            print(json(jobs, problems, job == null));
        } else {
            print(String.format(ROW, "ID", "STATE", "PRIORITY", "SUBMITTER", "JOB"));
            jobs.forEach(status -> print(row(status)));
        }
        try (Console console = newConsole()) {
            problems.forEach(problem -> console.print(Diagnostic.warning(printable(problem.toString()))));
        }
        return 0;
    }

    private static String row(JobStatus status) {
        String progress =
                status.total() > 0 ? status.step() + " " + status.done() + "/" + status.total() : status.step();
        String details = Stream.of(status.request().name(), progress, status.note())
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining(": "));
        // Names come from other users, and must not reach the terminal as control sequences.
        return printable(String.format(
                ROW,
                status.id(),
                state(status),
                status.request().priority(),
                status.request().submitter(),
                details));
    }

    private static String state(JobStatus status) {
        return status.phase().name().toLowerCase(Locale.ROOT);
    }

    private static String json(List<JobStatus> jobs, List<Problem> problems, boolean array) throws IOException {
        StringWriter text = new StringWriter();
        JsonFactory factory =
                JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
        try (JsonGenerator json = factory.createGenerator(text).useDefaultPrettyPrinter()) {
            if (array) {
                json.writeStartArray();
            }
            for (JobStatus status : jobs) {
                write(status, problems, json);
            }
            if (array) {
                json.writeEndArray();
            }
        }
        return text.toString();
    }

    private static void write(JobStatus status, List<Problem> problems, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("id", status.id().toString());
        json.writeStringField("state", state(status));
        json.writeStringField("name", status.request().name());
        json.writeStringField("submitter", status.request().submitter());
        json.writeNumberField("priority", status.request().priority());
        json.writeStringField("step", status.step());
        json.writeNumberField("done", status.done());
        json.writeNumberField("total", status.total());
        json.writeStringField("note", status.note());
        json.writeStringField(
                "submitted",
                Instant.ofEpochMilli(status.request().submittedMillis()).toString());
        json.writeStringField(
                "updated", Instant.ofEpochMilli(status.updatedMillis()).toString());
        json.writeArrayFieldStart("problems");
        for (Problem problem : problems) {
            if (problem.stopsWork() && !status.hasEnded()) {
                json.writeStartObject();
                json.writeStringField("cause", problem.cause());
                json.writeStringField("remedy", problem.remedy());
                json.writeEndObject();
            }
        }
        json.writeEndArray();
        json.writeEndObject();
    }
}
