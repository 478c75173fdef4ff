package convoy.common.cluster;

import convoy.common.ConvoyException;
import java.util.Locale;

/**
 * What a cluster accepts. Clients check these to refuse quickly, and coordinators check them again.
 *
 * @param jobBytes the size of a job's bitcode and machine together
 * @param partitions the tasks that one job may have outstanding
 * @param queuedJobs the unfinished jobs of one shard
 */
public record Limits(int jobBytes, int partitions, int queuedJobs) {
    public static final Limits DEFAULT = new Limits(200 << 20, 4096, 20_000);

    public void checkJobBytes(long bytes) {
        if (bytes > jobBytes) {
            throw new ConvoyException(String.format(
                    Locale.ROOT, "the job has %,d bytes of input; the cluster's limit is %,d", bytes, jobBytes));
        }
    }

    public void checkPartitions(int count) {
        if (count > partitions) {
            throw new ConvoyException("the job has " + count + " partitions; the cluster's limit is " + partitions);
        }
    }

    public void checkRoomInQueue(long unfinished) {
        if (unfinished >= queuedJobs) {
            throw new ConvoyException("the queue is full: its limit is " + queuedJobs + " unfinished jobs");
        }
    }
}
