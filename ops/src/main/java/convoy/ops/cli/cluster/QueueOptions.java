package convoy.ops.cli.cluster;

import convoy.common.job.Job;
import convoy.ops.client.Submission;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A job's place in a cluster's queue. */
public final class QueueOptions {
    @Option(names = "--priority", paramLabel = "N", description = "On a cluster, higher goes first (default: 0).")
    private int priority;

    @Option(
            names = "--submitter",
            paramLabel = "NAME",
            description = "Whose fair share of a cluster the job uses (default: the user's name).")
    private @Nullable String submitter;

    Submission submission(Job job) {
        String first =
                job.modules().isEmpty() ? "" : fileName(job.modules().get(0).name());
        String others = job.modules().size() > 1 ? " and " + (job.modules().size() - 1) + " more" : "";
        return submission(first + others + " for " + fileName(job.machine().name()));
    }

    Submission submission(String name) {
        Submission submission = Submission.named(name).withPriority(priority);
        return submitter == null ? submission : submission.by(submitter);
    }

    /** Directories would crowd the rest out of a list of jobs. */
    private static String fileName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
