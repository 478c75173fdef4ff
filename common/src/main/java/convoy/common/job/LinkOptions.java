package convoy.common.job;

/**
 * Every option that only the coordinator reads.
 *
 * @param partitions how many partitions to cut the user's code into, or 0 to go by its size
 */
public record LinkOptions(int partitions) {}
