package convoy.common.store;

import convoy.common.ContentKey;

/** Names a blob by its hash, and tells the store that issued it where to look. */
public record BlobRef(ContentKey hash, int size, String position) {}
