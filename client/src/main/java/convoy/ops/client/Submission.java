package convoy.ops.client;

import convoy.common.ContentKey;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.JobRequest;
import convoy.common.store.BlobRef;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** How a job is queued. None of it affects the program's bytes. Immutable. */
public final class Submission {
    private static final int ANY_SHARD = -1;

    private final String name;
    private final String submitter;
    private final int priority;
    private final @Nullable String requestId;
    private final int shard;

    private Submission(String name, String submitter, int priority, @Nullable String requestId, int shard) {
        this.name = name;
        this.submitter = submitter;
        this.priority = priority;
        this.requestId = requestId;
        this.shard = shard;
    }

    /** A submission at priority 0 by the user who runs this process. The name is for people. */
    public static Submission named(String name) {
        return new Submission(name, System.getProperty("user.name", ""), 0, null, ANY_SHARD);
    }

    /** Jobs of one priority share the workers evenly between their submitters. */
    public Submission by(String submitter) {
        return new Submission(name, submitter, priority, requestId, shard);
    }

    /** Higher goes first. */
    public Submission withPriority(int priority) {
        return new Submission(name, submitter, priority, requestId, shard);
    }

    /**
     * Submissions of one submitter with the same request id are one job, the first, for as long as that is kept. Until
     * then, the id is refused to a job with other inputs or options.
     */
    public Submission withRequestId(String requestId) {
        return new Submission(name, submitter, priority, requestId, shard);
    }

    /** For testing one shard, counted from 0. A request id overrides it, since that must lead to the same shard. */
    public Submission onShard(int shard) {
        return new Submission(name, submitter, priority, requestId, shard);
    }

    /** The shard for a job that would go to {@code usual}. */
    int shard(int usual, int shards) {
        return shard == ANY_SHARD || isRepeatable() ? usual : Objects.checkIndex(shard, shards);
    }

    boolean isRepeatable() {
        return requestId != null;
    }

    String newToken() {
        return ContentKey.ofText(
                        submitter,
                        requestId != null ? requestId : UUID.randomUUID().toString())
                .hex()
                .substring(0, 16);
    }

    JobRequest.Submit request(JobId id, BlobRef job) {
        return new JobRequest.Submit(id, name, submitter, priority, System.currentTimeMillis(), job);
    }
}
