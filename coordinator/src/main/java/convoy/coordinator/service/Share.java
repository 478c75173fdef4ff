package convoy.coordinator.service;

import convoy.common.cluster.message.JobRequest;

/** The jobs of one submitter at one priority. Shares of equal priority get equal parts of the workers. */
record Share(int priority, String submitter) {
    static Share of(JobRequest.Submit job) {
        return new Share(job.priority(), job.submitter());
    }
}
