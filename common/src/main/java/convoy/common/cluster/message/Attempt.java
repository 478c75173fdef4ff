package convoy.common.cluster.message;

import convoy.common.ContentKey;

/** One try at the task that {@code key} names, on behalf of {@code job}. */
public record Attempt(long id, ContentKey key, JobId job, Pool pool) {}
