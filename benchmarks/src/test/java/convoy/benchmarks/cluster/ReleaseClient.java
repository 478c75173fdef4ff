package convoy.benchmarks.cluster;

import convoy.common.ContentKey;
import convoy.common.job.Job;
import convoy.common.job.LinkOptions;
import convoy.common.job.Progress;
import convoy.ops.client.ConvoyClient;
import convoy.ops.client.Submission;
import convoy.ops.compile.Compiler;
import convoy.ops.compile.Request;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs on an earlier release's jars, whose coordinators would refuse this build's jobs. Its arguments are the brokers, a
 * cache, a machine and sources. It compiles each source here. Then, for each line of input, it submits the next one and
 * prints the job's id and the hash of its own program.
 */
public final class ReleaseClient {
    private record Compiled(Job job, ContentKey program) {}

    private ReleaseClient() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        List<Compiled> jobs = new ArrayList<>();
        try (Compiler compiler = new Compiler(Path.of(arguments[1]), 2)) {
            for (String source : List.of(arguments).subList(3, arguments.length)) {
                Request request =
                        Request.of(Path.of(arguments[2]), Path.of(source)).with(new LinkOptions(2));
                Job job = compiler.prepare(request, warning -> {}, Progress.NONE);
                jobs.add(new Compiled(
                        job, ContentKey.of(compiler.run(job, Progress.NONE).program())));
            }
        }
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        try (ConvoyClient client = ConvoyClient.connect(arguments[0])) {
            for (int i = 0; i < jobs.size() && input.readLine() != null; i++) {
                System.out.println(client.submit(jobs.get(i).job(), Submission.named("release")) + " "
                        + jobs.get(i).program().hex());
            }
        }
    }
}
