package convoy.common.cluster.message;

import convoy.common.ContentKey;
import convoy.common.store.BlobRef;

/** Where the cluster's cache holds the value of a key. */
public record CacheEntry(ContentKey key, BlobRef blob) {}
