package convoy.benchmarks.cluster;

import convoy.common.ContentKey;
import convoy.common.cluster.message.JobId;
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
 * cache, a machine, the source of {@link CheapJobs}' caller, and a number of jobs. It compiles each job here. Then, for each
 * line of input, it submits the next one and prints the job's id and the hash of its own program. When the input ends, it
 * prints the hash of each job's result.
 */
public final class ReleaseClient {
    private record Compiled(Job job, ContentKey program) {}

    private ReleaseClient() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        List<Compiled> jobs = new ArrayList<>();
        try (Compiler compiler = new Compiler(Path.of(arguments[1]), 2)) {
            Request request =
                    Request.of(Path.of(arguments[2]), Path.of(arguments[3])).with(new LinkOptions(2));
            Job caller = compiler.prepare(request, warning -> {}, Progress.NONE);
            for (int number = 0; number < Integer.parseInt(arguments[4]); number++) {
                Job job = CheapJobs.numbered(caller, number);
                jobs.add(new Compiled(
                        job, ContentKey.of(compiler.run(job, Progress.NONE).program())));
            }
        }
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        try (ConvoyClient client = ConvoyClient.connect(arguments[0])) {
            List<JobId> ids = new ArrayList<>();
            while (input.readLine() != null) {
                Compiled next = jobs.get(ids.size());
                JobId id = client.submit(next.job(), Submission.named("release"));
                ids.add(id);
                System.out.println(id + " " + next.program().hex());
            }
            for (JobId id : ids) {
                System.out.println(ContentKey.of(client.await(id).program()).hex());
            }
        }
    }
}
