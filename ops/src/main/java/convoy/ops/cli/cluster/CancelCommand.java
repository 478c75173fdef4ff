package convoy.ops.cli.cluster;

import convoy.common.cluster.message.JobId;
import convoy.common.job.Diagnostic;
import convoy.ops.cli.console.Console;
import convoy.ops.client.ConvoyClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code convoy cancel}. */
@Command(
        name = "cancel",
        description = "Cancels a job that is queued or running.",
        footerHeading = "%nExample:%n",
        footer = "  convoy cancel --cluster localhost:9092 0-17-9f86d081884c7d65")
public final class CancelCommand extends ConnectingCommand {
    @Parameters(paramLabel = "ID", description = "The id that 'convoy submit' printed.")
    private String id = "";

    @Override
    public Integer call() {
        JobId job = jobId(id);
        try (Console console = newConsole();
                ConvoyClient client = ConvoyClient.connect(kafka())) {
            if (!client.cancel(job)) {
                console.print(new Diagnostic(Diagnostic.Severity.NOTE, "job " + job + " has already ended"));
            }
        }
        return 0;
    }
}
