package convoy.ops.cli.cluster;

import convoy.common.cluster.message.JobId;
import convoy.common.job.JobResult;
import convoy.ops.cli.console.Console;
import convoy.ops.client.ConvoyClient;
import convoy.ops.compile.Outputs;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code convoy wait}. */
@Command(
        name = "wait",
        description = "Waits for a job, prints its diagnostics and fetches its program. Ctrl-C leaves the job running.",
        footerHeading = "%nExample:%n",
        footer = "  convoy wait --cluster localhost:9092 0-17-9f86d081884c7d65 -o program.tpef")
public final class WaitCommand extends ConnectingCommand {
    @Parameters(paramLabel = "ID", description = "The id that 'convoy submit' printed.")
    private String id = "";

    @Option(
            names = "-o",
            paramLabel = "P.tpef",
            description = "Where to write the program, or native objects as for cc.")
    private @Nullable String output;

    @Override
    public Integer call() throws InterruptedException {
        JobId job = jobId(id);
        try (Console console = newConsole();
                ConvoyClient client = ConvoyClient.connect(kafka())) {
            JobResult result = JobWatcher.of(job, console, console::print).await(client, job);
            result.diagnostics().forEach(console::print);
            if (result.succeeded() && output != null) {
                Outputs.write(result, output);
            }
            return result.succeeded() ? 0 : 1;
        }
    }
}
