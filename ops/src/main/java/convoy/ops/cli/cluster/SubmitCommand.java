package convoy.ops.cli.cluster;

import convoy.common.cluster.Endpoint;
import convoy.common.cluster.message.JobId;
import convoy.common.job.Job;
import convoy.ops.cli.console.Console;
import convoy.ops.cli.options.CompileOptions;
import convoy.ops.cli.options.InputOptions;
import convoy.ops.cli.options.ProfileOptions;
import convoy.ops.cli.options.TargetOptions;
import convoy.ops.client.ConvoyClient;
import convoy.ops.client.Submission;
import convoy.ops.compile.Compiler;
import convoy.ops.compile.Request;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code convoy submit}. */
@Command(
        name = "submit",
        description = "Queues a compile on a cluster, and prints the job's id once Kafka has it.",
        customSynopsis = "convoy submit --cluster HOST:PORT -a M.adf|--target TRIPLE [OPTION]... FILE...",
        footerHeading = "%nExample:%n",
        footer = {
            "  id=$(convoy submit --cluster localhost:9092 -a dsp.adf *.c)",
            "  convoy wait --cluster localhost:9092 $id -o program.tpef"
        })
public final class SubmitCommand extends ConnectingCommand {
    @Mixin
    private final CompileOptions options = new CompileOptions();

    @Mixin
    private final QueueOptions queue = new QueueOptions();

    @Mixin
    private final ProfileOptions profile = new ProfileOptions();

    @Mixin
    private final InputOptions input = new InputOptions();

    @Mixin
    private final TargetOptions target = new TargetOptions();

    @Option(names = "--name", paramLabel = "TEXT", description = "What 'convoy status' calls the job.")
    private @Nullable String name;

    @Option(
            names = "--request-id",
            paramLabel = "TEXT",
            description = "Makes a retry safe: submissions with the same request id are one job.")
    private @Nullable String requestId;

    @Override
    public Integer call() throws InterruptedException {
        Endpoint kafka = kafka();
        target.validate(options);
        profile.validate(target);
        input.validate(profile.trains(), "--pgo");
        Request request = options.request(target.read());
        JobId id;
        try (Console console = newConsole();
                Compiler compiler = options.newCompiler();
                ConvoyClient client = ConvoyClient.connect(kafka)) {
            Job job = compiler.prepare(request, console::print, console);
            Submission submission = name == null ? queue.submission(job) : queue.submission(name);
            job = profile.apply(
                    job, training -> client.await(client.submit(training, submission)), input, console::print);
            console.report("submit", 0, 0);
            id = client.submit(job, requestId == null ? submission : submission.withRequestId(requestId));
        }
        print(id.toString());
        return 0;
    }
}
