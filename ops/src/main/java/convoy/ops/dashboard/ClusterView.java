package convoy.ops.dashboard;

import convoy.common.cluster.Problem;
import convoy.common.cluster.message.WorkerInfo;
import convoy.common.job.Diagnostic;
import convoy.common.job.JobResult;
import convoy.common.store.BlobRef;
import java.util.List;
import java.util.Optional;

/** What the dashboard can learn of a cluster. Thread-safe. */
interface ClusterView extends AutoCloseable {
    /** The cluster's address, for people. */
    String name();

    Board board();

    /** Whether the board has been read up to the present once. Until then it may lack any job. */
    boolean knowsJobs();

    /** Nothing until ZooKeeper has listed them once. */
    Optional<List<WorkerInfo>> workers();

    /** Why the view is incomplete or out of date; empty if it is not. */
    String problem();

    /** What is wrong with the cluster itself, each with its remedy. */
    List<Problem> problems();

    /** What a job's stored result says, or nothing if it cannot be had now. */
    Optional<Verdict> verdict(BlobRef result);

    /** A job's result without its program. */
    record Verdict(List<Diagnostic> diagnostics, JobResult.Statistics statistics) {}

    @Override
    void close();
}
