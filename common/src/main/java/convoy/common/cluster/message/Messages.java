package convoy.common.cluster.message;

import convoy.common.ContentKey;
import convoy.common.codec.RecordCodec;
import convoy.common.codec.RecordIds;
import convoy.common.job.Diagnostic;
import convoy.common.store.BlobRef;

/** Encodes the cluster's messages. They outlive releases: see {@link RecordCodec} for how one may change. */
public final class Messages {
    /** A blob up to this size travels inside a message, which saves its reader a trip to the broker. */
    public static final int MAX_ENCLOSED_BYTES = 128 << 10;

    private static final RecordCodec RECORDS = new RecordCodec(
            1,
            new RecordIds()
                    .checkingNulls()
                    .add(0, ContentKey.class)
                    .add(1, BlobRef.class)
                    .add(2, Diagnostic.class)
                    .add(3, JobId.class)
                    .add(4, JobStatus.class)
                    .add(5, JobRequest.Submit.class)
                    .add(6, JobRequest.Cancel.class)
                    .add(7, Assignment.class)
                    .added(Assignment.class, "intermediates")
                    .add(8, Attempt.class)
                    .add(9, Pool.class)
                    .added(Pool.class, "lane")
                    .add(10, Report.Running.class)
                    .add(11, Report.Finished.class)
                    .add(12, Report.Crashed.class)
                    .add(13, Report.Abandoned.class)
                    .add(14, Parcel.class)
                    .add(15, WorkerInfo.class)
                    .added(WorkerInfo.class, "hungry")
                    .add(16, Withdrawal.class)
                    .add(17, TimelinePage.class)
                    .added(TimelinePage.class, "turns")
                    .add(18, TimelinePage.Span.class)
                    .add(19, TimelinePage.Turn.class)
                    .add(20, CacheEntry.class));

    private Messages() {}

    public static byte[] encode(Object message) {
        return RECORDS.encode(message);
    }

    public static <T> T decode(byte[] bytes, Class<T> type) {
        return RECORDS.decode(bytes, type);
    }

    /** Shortens text so that a message which quotes it stays small. */
    public static String clip(String text, int length) {
        return text.length() <= length ? text : text.substring(0, length - 3) + "...";
    }
}
