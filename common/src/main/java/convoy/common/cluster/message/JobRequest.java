package convoy.common.cluster.message;

import convoy.common.store.BlobRef;

/** A client's message to the leader of a shard. Repeating one changes nothing. */
public sealed interface JobRequest {
    JobId id();

    /**
     * Asks for a job.
     *
     * @param priority higher goes first
     * @param submitter jobs of one priority share the workers evenly between their submitters
     * @param job an encoded {@code Job}
     */
    record Submit(JobId id, String name, String submitter, int priority, long submittedMillis, BlobRef job)
            implements JobRequest {
        /** A coordinator keeps the names of all queued jobs in memory. */
        public static final int MAX_NAME_LENGTH = 200;

        public Submit {
            name = Messages.clip(name, MAX_NAME_LENGTH);
            submitter = Messages.clip(submitter, MAX_NAME_LENGTH);
        }
    }

    record Cancel(JobId id) implements JobRequest {}
}
