package convoy.ops.explore.measure;

import convoy.common.job.Job;
import convoy.common.job.JobResult;

/** Where jobs are run: in this process, or on a cluster. Thread-safe. */
@FunctionalInterface
public interface JobRunner {
    JobResult run(Job job) throws InterruptedException;
}
